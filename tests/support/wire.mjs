// Talking to a server of the test's own below fetch(): exact bytes, any headers, and the live WebSocket.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import WebSocket from 'ws';
import { until } from './hwscope.mjs';

export const tokenOf = (server) =>
  until(() => server.output.stdout.match(/#token=([0-9a-f]+)\s/)?.[1], 'the URL with the token');

const TCP_STATES = { 1: 'ESTABLISHED', 5: 'FIN_WAIT2', 8: 'CLOSE_WAIT', 10: 'LISTEN' };

/** The rows of /proc/net/tcp as {address, local, remote, state, uid}; `local` and `remote` are ports. */
export function tcpSockets() {
  const rows = readFileSync('/proc/net/tcp', 'utf8').matchAll(/: (\w+):(\w+) \w+:(\w+) (\w+) \S+ \S+ \S+ +(\d+)/g);
  return [...rows].map(([, address, ...fields]) => {
    const [local, remote, state] = fields.map((field) => parseInt(field, 16));
    return { address, local, remote, state: TCP_STATES[state], uid: Number(fields[3]) };
  });
}

/** One request on a new connection, with node:http's options. Gives {status, headers, bytes, text, json}. */
export function send(url, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const request = httpRequest(url, { agent: false, ...options }, (response) =>
      response.toArray().then((pieces) => {
        const bytes = Buffer.concat(pieces);
        const { statusCode: status, headers } = response;
        const isJson = headers['content-type'] === 'application/json' && !headers['content-encoding'];
        const json = isJson && bytes.length > 0 ? JSON.parse(bytes) : undefined;
        resolve({ status, headers, bytes, text: bytes.toString(), json });
      }, reject),
    );
    request.on('error', reject).end(body);
  });
}

/** A bare connection that has sent `bytes`. `received()` is its text so far; `closed` settles when it ends. */
export async function openSocket(server, bytes) {
  const socket = connect(new URL(server.url).port, '127.0.0.1');
  let text = '';
  socket.on('data', (piece) => (text += piece.toString('latin1'))).on('error', () => {});
  const closed = new Promise((resolve) => socket.on('close', resolve));
  await once(socket, 'connect');
  socket.write(bytes);
  return { socket, closed, received: () => text };
}

export const head = (line, ...headers) => [`${line} HTTP/1.1`, 'Host: localhost', ...headers, '', ''].join('\r\n');

/** The live WebSocket as a bare connection, upgraded. */
export async function openBareLive(server, query = '') {
  const upgrade = ['Connection: Upgrade', 'Upgrade: websocket', 'Sec-WebSocket-Version: 13'];
  const key = `Sec-WebSocket-Key: ${Buffer.alloc(16).toString('base64')}`;
  const bare = await openSocket(server, head(`GET /api/v1/live${query}`, ...upgrade, key));
  await until(() => bare.received().includes('\r\n\r\n'), 'the upgrade');
  return bare;
}

/**
 * Connects to /api/v1/live, or rejects with an error that has the refusal's `status`. `next(type)` gives the next
 * message of that type; `closed` gives the close code.
 */
export async function openLive(url, query = '', { protocols, ...options } = {}) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/api/v1/live${query}`, protocols, options);
  const messages = [];
  socket.on('message', (data) => messages.push(JSON.parse(data)));
  const closed = new Promise((resolve) => socket.on('close', resolve));
  await new Promise((resolve, reject) => {
    socket.on('open', resolve).on('error', reject);
    socket.on('unexpected-response', (request, { statusCode: status }) => {
      reject(Object.assign(new Error(`refused with ${status}`), { status }));
      request.destroy();
    });
  });
  let read = 0;
  async function next(type, test = () => true) {
    const find = () => messages.findIndex((message, at) => at >= read && message.type === type && test(message)) + 1;
    read = await until(find, `a live message of type ${type}`);
    return messages[read - 1];
  }
  return { socket, messages, next, closed, say: (message) => socket.send(JSON.stringify(message)) };
}
