import { startRouter } from './core/router.js';
import * as live from './live/page.js';
import { showConnection } from './ui/connection.js';
import { keysButton } from './ui/keys.js';
import './ui/print.js';
import { themeButton } from './ui/theme.js';

document.getElementById('tools')?.append(themeButton(), keysButton());
showConnection(/** @type {HTMLElement} */ (document.getElementById('connection')));

startRouter([
  { path: /^\/$/, tab: '#/', title: 'Live', load: async () => live },
  { path: /^\/sessions$/, tab: '#/sessions', title: 'Sessions', load: () => import('./sessions/page.js') },
  { path: /^\/sessions\/(\w+)$/, tab: '#/sessions', title: 'Session', load: () => import('./session/page.js') },
  { path: /^\/compare$/, tab: '#/compare', title: 'Compare', load: () => import('./compare/page.js') },
  { path: /^\/api$/, tab: '#/api', title: 'API', load: () => import('./api-page/page.js') },
]);
