// The live WebSocket, which reconnects by itself.
import { apiUrl } from './api.js';
import { token } from './token.js';

const RETRY_MS = 1000;
/** A pulled cable may close nothing. Batches come four times a second, so this much silence means it is gone. */
const SILENCE_MS = 6000;

/**
 * @param {object} options
 * @param {() => import('./types.js').Settings} options.settings Asked for again at each connection.
 * @param {(message: import('./types.js').LiveMessage) => void} options.onMessage
 * @param {(connected: boolean) => void} options.onConnection
 * @param {AbortSignal} options.signal Closes it for good.
 */
export function connectLive({ settings, onMessage, onConnection, signal }) {
  /** @type {WebSocket} */
  let socket;
  let timer = 0;

  function connect() {
    const { counters, target, ...rest } = settings();
    const url = apiUrl('/live', { series: counters, ...rest, ...target }).replace(/^http/, 'ws');
    socket = new WebSocket(url, token() ? ['hwscope', `token.${token()}`] : ['hwscope']);
    socket.onopen = () => onConnection(true);
    socket.onclose = retry;
    socket.onmessage = ({ data }) => {
      expectNews();
      onMessage(JSON.parse(data));
    };
    expectNews();
  }

  function expectNews() {
    clearTimeout(timer);
    timer = setTimeout(retry, SILENCE_MS);
  }

  function close() {
    clearTimeout(timer);
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
  }

  function retry() {
    close();
    onConnection(false);
    timer = setTimeout(connect, RETRY_MS);
  }

  connect();
  signal.addEventListener('abort', close);
  return {
    /**
     * Asks for other settings.
     * @param {import('./types.js').Settings} wanted
     * @returns {boolean} False while there is no connection.
     */
    watch(wanted) {
      if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type: 'watch', ...wanted }));
      return socket.readyState === WebSocket.OPEN;
    },
  };
}
