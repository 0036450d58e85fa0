// Light or dark: the system's choice until the user makes their own.
import { recall, remember } from '../core/remembered.js';
import { iconButton } from './icons.js';

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = () => (systemIsDark.matches ? 'dark' : 'light');
/** @type {Map<string, string>} */
const colors = new Map();

/** @param {string} [theme] */
export function applyTheme(theme = recall('theme', systemTheme())) {
  document.documentElement.dataset.theme = theme;
  colors.clear();
  dispatchEvent(new Event('themechange'));
}

systemIsDark.addEventListener('change', () => applyTheme());
applyTheme();

/**
 * A variable of theme.css, for drawing on a canvas. The window's `themechange` event says when to ask again.
 * @param {string} name
 */
export function color(name) {
  if (!colors.has(name)) colors.set(name, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`));
  return colors.get(name) ?? '';
}

export const themeButton = () =>
  iconButton('theme', 'Switch between light and dark', () => {
    const theme = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
    remember('theme', theme === systemTheme() ? null : theme);
    applyTheme();
  });
