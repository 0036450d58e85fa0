// Telling the user that the server is gone, or asking for its token, on top of a page that keeps its state.
import { checkConnection } from '../core/api.js';
import { connection, onConnectionChange } from '../core/connection.js';
import { setToken, token } from '../core/token.js';
import { openForm } from './dialogs.js';
import { field, fill, h } from './dom.js';
import { notice } from './notices.js';

const RETRY_MS = 1000;
const LOST = {
  message: 'The connection is lost: hwscope does not answer. This page keeps trying',
  hint:
    'after a pulled cable, repeat `adb forward tcp:8080 tcp:8080`. If that does not help, the server has vanished: ' +
    'start it again. A recording is saved up to its last second',
};

/** @param {HTMLElement} banner */
export function showConnection(banner) {
  /** @type {HTMLDialogElement | undefined} */
  let question;
  let isRetrying = false;

  function show() {
    fill(banner, connection() === 'lost' && notice(LOST, 'warning'));
    if (connection() === 'up') question?.close();
    if (connection() === 'unauthorized' && !question?.open) question = askForToken();
    if (connection() === 'unauthorized') fill(banner, h('button', { onclick: show }, 'Enter the server’s token'));
    if (!isRetrying) retry();
  }

  async function retry() {
    for (isRetrying = true; connection() === 'lost'; await checkConnection())
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    isRetrying = false;
  }

  onConnectionChange(show);
}

function askForToken() {
  const input = h('input', { type: 'password', required: true, autocomplete: 'off' });
  async function submit() {
    setToken(input.value.replace(/.*token=/, ''));
    await checkConnection();
    if (connection() === 'unauthorized') throw new Error('that is not this server’s token');
  }
  const content = h(
    'div',
    { class: 'stack' },
    token() && h('p', {}, 'It does not accept the token of this tab. A server makes a new one each time it starts.'),
    h('p', {}, 'Paste the second URL that hwscope printed when it started, or the token at its end.'),
    field('Token', input),
  );
  return openForm({ title: 'This server asks for its token', content, action: 'Continue', submit, lasting: true });
}
