// The live WebSocket, which reconnects by itself.
import { ApiError, apiUrl, checkConnection } from './api.js';
import { connection, setConnection } from './connection.js';
import { token } from './token.js';

const RETRY_MS = 1000;
/** A pulled cable may close nothing. Batches come four times a second, so this much silence means it is gone. */
const SILENCE_MS = 6000;
const NOT_CONNECTED = { code: 'unreachable', message: 'the live connection is lost' };

/**
 * @param {object} options
 * @param {() => import('./types.js').Settings} options.settings Asked for again at each connection.
 * @param {(message: import('./types.js').LiveMessage) => void} options.onMessage
 * @param {(connected: boolean) => void} options.onConnection
 * @param {AbortSignal} options.signal Closes it for good.
 */
export function connectLive({ settings, onMessage, onConnection, signal }) {
  /** @type {WebSocket | undefined} */
  let socket;
  let timer = 0;
  let lastId = 0;
  /** @type {Map<number, { resolve: (value?: unknown) => void, reject: (error: Error) => void }>} */
  const unanswered = new Map();

  function connect() {
    if (connection() === 'unauthorized') return void (timer = setTimeout(connect, RETRY_MS));
    const { counters, target, ...rest } = settings();
    const url = apiUrl('/live', { series: counters, ...rest, ...target }).replace(/^http/, 'ws');
    socket = new WebSocket(url, token() ? ['hwscope', `token.${token()}`] : ['hwscope']);
    socket.onopen = () => {
      setConnection('up');
      onConnection(true);
    };
    socket.onclose = retry;
    socket.onmessage = ({ data }) => {
      expectNews();
      const message = JSON.parse(data);
      const asker = unanswered.get(message.id);
      if (!asker || (message.type !== 'accepted' && message.type !== 'error')) return onMessage(message);
      unanswered.delete(message.id);
      if (message.type === 'accepted') asker.resolve();
      else asker.reject(new ApiError(message.error, 400));
    };
    expectNews();
  }

  function expectNews() {
    clearTimeout(timer);
    timer = setTimeout(retry, SILENCE_MS);
  }

  function close() {
    clearTimeout(timer);
    for (const { reject } of unanswered.values()) reject(new ApiError(NOT_CONNECTED, 0));
    unanswered.clear();
    if (!socket) return;
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
  }

  function retry() {
    close();
    onConnection(false);
    checkConnection();
    timer = setTimeout(connect, RETRY_MS);
  }

  connect();
  signal.addEventListener('abort', close);
  return {
    /**
     * Asks for other settings, and throws the server's reason if it refuses. The feed is then as it was.
     * @param {import('./types.js').Settings} wanted
     */
    watch: (wanted) =>
      new Promise((resolve, reject) => {
        if (socket?.readyState !== WebSocket.OPEN) throw new ApiError(NOT_CONNECTED, 0);
        unanswered.set(++lastId, { resolve, reject });
        socket.send(JSON.stringify({ type: 'watch', id: lastId, ...wanted }));
      }),
  };
}
