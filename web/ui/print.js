// Printing a page whole: in the light theme, at the paper's width, unfolded, and with every chart drawn.
import { drawAll } from '../charts/scheduler.js';
import { applyTheme } from './theme.js';

addEventListener('beforeprint', () => {
  document.documentElement.classList.add('printing');
  applyTheme('light');
  for (const more of document.querySelectorAll('button.more')) /** @type {HTMLElement} */ (more).click();
  for (const details of document.querySelectorAll('.report details')) details.setAttribute('open', '');
  drawAll();
});

addEventListener('afterprint', () => {
  document.documentElement.classList.remove('printing');
  applyTheme();
});
