import { statSync } from 'node:fs';
import { hwscope, hwscopeJson, newStore, program, serve, start } from '../support/hwscope.mjs';
import { accountsOf } from '../support/schedule.mjs';
import { alternate, digits, estimate, report, timed } from './measure.mjs';

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Gives the summary, the kernel's account of each thread, and hwscope's peak memory in MB. */
async function explained(db, ...args) {
  const script = `"$0" "$@"; grep VmHWM /proc/$PPID/status`;
  const command = ['sh', '-c', script, program('switching'), ...args.map(String)];
  const { stdout, stderr } = await hwscope(['record', '--json', '--db', db, '--explain', '-e', 'wall.time', '--', ...command]);
  return { summary: JSON.parse(stdout), accounts: Object.values(accountsOf(stderr)), megabytes: stderr.match(/(\d+) kB/)[1] / 1000 };
}

function worstError({ summary, accounts }) {
  const errors = accounts
    .filter(({ running }) => running > 100)
    .map(({ tid, running }) => Math.abs(summary.threads.find((thread) => thread.tid === tid).running_ms / running - 1));
  return 100 * Math.max(...errors);
}

report("A thread's running time against the kernel's, at worst", { value: worstError(await explained(newStore(), 1000)), unit: '%', atMost: 2 });

const db = newStore();
const short = await explained(newStore(), 0, 150_000);
const long = await explained(db, 0, 600_000);
const switches = sum(long.accounts.map((account) => account.switches));
report('The same for threads that do nothing but switch', { value: worstError(long), unit: '%', atMost: 2 });
report('Switches lost by such threads', {
  value: long.summary.session.lost.switches,
  atMost: 0,
  detail: `${digits((1000 * switches) / long.summary.to)} a second`,
});
report('A switch on disk, with summaries and stacks', { value: statSync(db).size / switches, unit: 'bytes', atMost: 6 });
report('Memory while recording four times as many', {
  value: long.megabytes / short.megabytes,
  unit: 'x',
  atMost: 1.25,
  detail: `${digits(long.megabytes)} MB and ${digits(short.megabytes)} MB`,
});

const server = await serve({ db });
const drawn = [];
for (const share of [1, 0.5, 0.1, 0.01, 0.001])
  drawn.push(await timed(() => server.api('GET', `/sessions/1/schedule?to=${share * long.summary.to}`)));
await server.stop();
report(`The slowest zoom of their ${digits(switches)} switches, at 1000 points`, { value: Math.max(...drawn), unit: 'ms' });
const summaries = [];
for (let round = 0; round < 7; round++) summaries.push(await timed(() => hwscopeJson(['show', '1', '--db', db])));
report('Their summary', { ...estimate(summaries), unit: 'ms' });

const life = ({ stdout }) => accountsOf(stdout).ping.life;
const rounds = await alternate({
  bare: async () => life(await start(program('switching'), ['0', '50000']).done),
  recorded: async () => (await explained(newStore(), 0, 50_000)).accounts[0].life,
});
report('What `--explain` adds to a switch', { ...rounds.estimate(({ bare, recorded }) => (recorded - bare) / 100), unit: 'µs' });
