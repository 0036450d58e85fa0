// Each rule of docs/access.md, against the real binary.
import assert from 'node:assert/strict';
import { chmodSync, chownSync, copyFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { binary, scratch, serve, start, until } from '../support/hwscope.mjs';
import { head, openLive, send, tcpSockets, tokenOf } from '../support/wire.mjs';

const STRANGER = 54321;
const asRoot = { skip: process.getuid() !== 0 && 'needs root, to act as another user' };
const bearer = (token) => ({ Authorization: `Bearer ${token}` });

/** The status that curl gets, run as `uid`. */
async function statusFor(uid, url, ...options) {
  const args = ['-q', '-s', '--noproxy', '*', '-o', '/dev/null', '-w', '%{http_code}', ...options, url];
  return Number((await start('curl', args, { uid, gid: uid }).done).stdout);
}

async function started(t, options) {
  const server = await serve(options);
  t.after(server.stop);
  return { ...server, sessions: `${server.url}/api/v1/sessions` };
}

describe('a server with the defaults', () => {
  let server, token, sessions;
  const statusWith = async (headers) => (await send(sessions, { headers })).status;
  before(async () => {
    server = await serve();
    token = await tokenOf(server);
    sessions = `${server.url}/api/v1/sessions`;
  });
  after(() => server.stop());

  test('its own user needs nothing, by any local name and port', async () => {
    for (const Host of ['localhost', 'LOCALHOST:9', '127.0.0.1:18080', '[::1]:8080'])
      assert.equal(await statusWith({ Host }), 200, Host);
  });

  test('its own user is also found behind an IPv6 socket', async (t) => {
    const answer = await send(sessions, { hostname: '::ffff:127.0.0.1', headers: { Host: 'localhost' } }).catch(
      (error) => assert.match(error.code, /EAFNOSUPPORT|EADDRNOTAVAIL|ENETUNREACH/),
    );
    if (answer) assert.equal(answer.status, 200);
    else t.skip('this machine has no IPv6');
  });

  test('another user on loopback needs the token for every route, but not for the pages', asRoot, async () => {
    const { paths } = await server.api('GET', '/openapi.json');
    assert.ok(Object.keys(paths).length > 10);
    for (const [path, methods] of Object.entries(paths))
      for (const method of path.endsWith('/token') ? [] : Object.keys(methods)) {
        const url = server.url + path.replace('{id}', '1');
        assert.equal(await statusFor(STRANGER, url, '-X', method.toUpperCase()), 401, `${method} ${path}`);
      }
    assert.equal(await statusFor(STRANGER, sessions, '-H', `Authorization: Bearer ${token}`), 200);
    assert.equal(await statusFor(STRANGER, `${server.url}/`), 200);
  });

  test("user 2000 is Android's shell only on Android", asRoot, async () => {
    assert.equal(await statusFor(2000, sessions), 401);
  });

  test('a peer that sends and closes at once is not taken for root', asRoot, async (t) => {
    // The server is held until the kernel shows the sender's socket as root's.
    const { port } = new URL(server.url);
    const words = ['-c', 'printf %s "$1" >/dev/tcp/127.0.0.1/$2', 'bash', head('POST /api/v1/sessions'), port];
    server.child.kill('SIGSTOP');
    t.after(() => server.child.kill('SIGCONT'));
    await start('bash', words, { uid: STRANGER, gid: STRANGER }).done;
    await until(() => tcpSockets().some((row) => row.remote === +port && row.state === 'FIN_WAIT2' && row.uid === 0));
    server.child.kill('SIGCONT');
    await until(() => !tcpSockets().some((row) => row.local === +port && row.state === 'CLOSE_WAIT'));
    assert.deepEqual(await server.api('GET', '/sessions'), { sessions: [] });
  });

  test('a foreign Host needs the token', async () => {
    for (const Host of ['example.test', 'localhost.example.test', '127.0.0.1.example.test:80', 'localhost:80@a.test']) {
      assert.equal(await statusWith({ Host }), 403, Host);
      assert.equal(await statusWith({ Host, ...bearer(token) }), 200, Host);
    }
    assert.equal((await send(`${server.url}/metrics`, { headers: { Host: 'example.test' } })).status, 403);
    await assert.rejects(openLive(server.url, '', { headers: { Host: 'example.test' } }), { status: 403 });
  });

  test('an Origin must match Host, even with the token, and on a WebSocket', async () => {
    assert.equal(await statusWith({ Origin: server.url }), 200);
    for (const Origin of ['http://example.test', 'null', 'http://127.0.0.1:1', `${server.url}.example.test`]) {
      assert.equal(await statusWith({ Origin, ...bearer(token) }), 403, Origin);
      await assert.rejects(openLive(server.url, '', { origin: Origin }), { status: 403 });
    }
    (await openLive(server.url, '', { origin: server.url })).socket.close();
  });

  test("another site's image or script is refused, but a link from it works", async () => {
    assert.equal(await statusWith({ 'Sec-Fetch-Site': 'cross-site', 'Sec-Fetch-Dest': 'image' }), 403);
    assert.equal(await statusWith({ 'Sec-Fetch-Site': 'cross-site', 'Sec-Fetch-Dest': 'document' }), 200);
  });

  test('no answer has a CORS header or a cookie, and the policy allows no other origin', async () => {
    const preflight = { Origin: 'http://example.test', 'Access-Control-Request-Method': 'DELETE' };
    for (const { headers } of [
      await send(sessions, { method: 'OPTIONS', headers: preflight }),
      await send(sessions, { headers: bearer(token) }),
      await send(`${server.url}/`),
    ]) {
      assert.doesNotMatch(Object.keys(headers).join(), /access-control|cookie/);
      assert.match(headers['content-security-policy'], /^default-src 'self';.*frame-ancestors 'none'/);
      assert.doesNotMatch(headers['content-security-policy'], /unsafe|http|\*/);
    }
  });

  test('the token is in no message, command line, store or export', async () => {
    const call = (path, method, body) => send(sessions + path, { method, body, headers: bearer(token) });
    await call('', 'POST', '{"counters": ["sys.mem_used"]}');
    await call('/latest/stop', 'POST');
    const places = { stderr: server.output.stderr, command: readFileSync(`/proc/${server.child.pid}/cmdline`) };
    for (const format of ['csv', 'json', 'perfetto', 'sqlite', 'html', 'hwscope']) {
      const { status, bytes } = await call(`/latest/export?format=${format}`);
      assert.equal(status, 200, format);
      places[format] = bytes;
    }
    for (const name of readdirSync(dirname(server.db))) places[name] = readFileSync(join(dirname(server.db), name));
    for (const [place, content] of Object.entries(places)) assert.ok(!content.includes(token), place);
  });
});

test('--require-token asks it of everybody, and only the right one will do', async (t) => {
  const server = await started(t, { args: ['--require-token'] });
  const token = await tokenOf(server);
  const othersToken = await tokenOf(await started(t));
  assert.match(token, /^[0-9a-f]{32}$/);
  for (const wrong of ['', othersToken, token.slice(1), `${token}0`]) {
    const { status, headers, json } = await send(server.sessions, { headers: bearer(wrong) });
    assert.deepEqual([status, json.error.code], [401, 'unauthorized']);
    assert.match(headers['www-authenticate'], /^Bearer/);
    await assert.rejects(openLive(server.url, '', { protocols: ['hwscope', `token.${wrong}`] }), { status: 401 });
  }
  assert.equal((await send(`${server.sessions}?token=${token}`)).status, 401);
  assert.equal((await send(server.sessions, { headers: bearer(token) })).status, 200);
  assert.equal((await send(`${server.url}/`)).status, 200);

  const live = await openLive(server.url, '', { protocols: ['hwscope', `token.${token}`] });
  assert.equal(live.socket.protocol, 'hwscope');
  await live.next('feed');
});

test('a code buys the token once, and only who gets in can make one', async (t) => {
  const server = await started(t, { args: ['--require-token'] });
  const token = await tokenOf(server);
  const mint = (headers) => send(`${server.url}/api/v1/codes`, { method: 'POST', headers });
  const trade = (code) => send(`${server.url}/api/v1/token`, { method: 'POST', body: JSON.stringify({ code }) });
  assert.equal((await trade('')).status, 401);
  assert.equal((await mint()).status, 401);
  const { code } = (await mint(bearer(token))).json;
  assert.equal((await send(server.sessions, { headers: bearer(code) })).status, 401);
  assert.equal((await trade('0'.repeat(32))).status, 401);
  assert.deepEqual((await trade(code)).json, { token });
  assert.equal((await trade(code)).status, 401);
});

test('the user who ran sudo needs nothing', asRoot, async (t) => {
  const server = await started(t, { env: { SUDO_UID: String(STRANGER) } });
  assert.equal(await statusFor(STRANGER, server.sessions), 200);
  assert.equal(await statusFor(STRANGER + 1, server.sessions), 401);
});

test("an ordinary user's server lets in that user and root, and no other", asRoot, async (t) => {
  const home = scratch();
  chownSync(home, STRANGER, STRANGER);
  chmodSync(home, 0o755);
  copyFileSync(binary, join(home, 'hwscope'));
  const options = { uid: STRANGER, gid: STRANGER, env: { SUDO_UID: String(STRANGER + 1) } };
  const { child, output } = start(join(home, 'hwscope'), ['serve', '--listen', '0', '--db', `${home}/a.db`], options);
  t.after(() => child.kill());
  const url = `${await until(() => output.stdout.match(/http:\S+\/(?=\s)/)?.[0])}api/v1/sessions`;
  assert.equal(await statusFor(STRANGER, url), 200);
  assert.equal(await statusFor(0, url), 200);
  assert.equal(await statusFor(STRANGER + 1, url), 401);
});

const ownAddress = Object.values(networkInterfaces())
  .flat()
  .find(({ family, internal }) => family === 'IPv4' && !internal)?.address;

test('a peer that is not on loopback needs the token', { skip: !ownAddress && 'needs an interface' }, async (t) => {
  const server = await started(t, { listen: '0.0.0.0:0' });
  const fromOutside = server.sessions.replace('127.0.0.1', ownAddress);
  assert.equal((await send(server.sessions)).status, 200);
  assert.equal((await send(fromOutside, { headers: { Host: 'localhost' } })).status, 401);
  assert.equal((await send(fromOutside, { headers: bearer(await tokenOf(server)) })).status, 200);
});

test('a port alone listens on loopback only', async (t) => {
  const server = await started(t, { listen: '0' });
  const port = Number(new URL(server.url).port);
  const listeners = tcpSockets().filter(({ local, state }) => local === port && state === 'LISTEN');
  assert.deepEqual(
    listeners.map(({ address }) => address),
    ['0100007F'],
  );
});

test('files are 0600 in a 0700 folder, even under umask 0', async (t) => {
  const folder = join(scratch(), 'data');
  const mask = process.umask(0);
  const starting = started(t, { db: join(folder, 'sessions.db') });
  process.umask(mask);
  const server = await starting;
  await server.api('POST', '/sessions', { counters: ['sys.mem_used'] });
  assert.equal(statSync(folder).mode & 0o777, 0o700);
  assert.ok(readdirSync(folder).includes('sessions.db-wal'));
  for (const name of readdirSync(folder)) assert.equal(statSync(join(folder, name)).mode & 0o777, 0o600, name);
});
