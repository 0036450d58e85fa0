// A real arm64 kernel under QEMU, with busybox and the static hwscope in an initramfs.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, copyFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { scratch, sourceFolder, start } from '../support/hwscope.mjs';

export const arm64Binary = join(sourceFolder, 'build/arm64/hwscope');

const run = (file, args, options) => execFileSync(file, args, { maxBuffer: 1 << 30, ...options });

/** The folder that holds these arm64 packages unpacked, fetched once. `mode` is that of deploy/debian-fetch. */
export function debianPackages(name, mode, ...packages) {
  const folder = join(sourceFolder, 'build/cache', name);
  run(join(sourceFolder, 'deploy/debian-fetch'), [mode, 'arm64', folder, ...packages], { stdio: 'inherit' });
  return folder;
}

export const kernelFolder = () => debianPackages('guest-kernel', 'closure', 'linux-image-arm64', 'busybox-static');

function newerKernel() {
  const folder = join(debianPackages('guest-kernel-16k', 'backports', 'linux-image-arm64-16k'), 'boot');
  return join(folder, readdirSync(folder).find((name) => name.startsWith('vmlinuz')));
}

/** Builds one C or assembly file as a static arm64 program, and gives its path. */
export function arm64Program(source, ...flags) {
  const program = join(scratch(), 'program');
  run('aarch64-linux-gnu-gcc', ['-static', '-O2', ...flags, '-o', program, source]);
  return program;
}

const NETWORK_MODULES = [
  'drivers/virtio/virtio_mmio',
  'net/core/failover',
  'drivers/net/net_failover',
  'drivers/net/virtio_net',
];

const initScript = (script, hasNetwork) => `#!/busybox sh
/busybox mkdir -p /tools /bin /proc /sys /dev /tmp /etc
/busybox --install -s /tools
export PATH=/usr/bin:/bin:/tools HOME=/tmp
[ -e /bin/sh ] || ln -s /busybox /bin/sh
mount -t proc none /proc && mount -t sysfs none /sys && mount -t devtmpfs none /dev
mkdir /dev/pts && mount -t devpts none /dev/pts
chmod 755 / && chmod 1777 /tmp
printf 'root:x:0:0::/tmp:/bin/sh\\nuser:x:1000:1000::/tmp:/bin/sh\\n' >/etc/passwd
ip link set lo up
${hasNetwork ? 'for module in /modules/*; do insmod $module; done' : ''}
${hasNetwork ? 'ip address add 10.0.2.15/24 dev eth0 && ip link set eth0 up' : ''}
${script}
poweroff -f
`;

function packInitramfs({ script, files, folders, hasNetwork }, version) {
  const root = scratch();
  const contents = { '/busybox': join(kernelFolder(), 'bin/busybox'), ...files };
  for (const [order, module] of (hasNetwork ? NETWORK_MODULES : []).entries())
    contents[`/modules/${order}.ko`] = join(kernelFolder(), 'lib/modules', version, 'kernel', `${module}.ko`);
  for (const [path, source] of Object.entries(contents)) {
    mkdirSync(dirname(join(root, path)), { recursive: true, mode: 0o755 });
    copyFileSync(source, join(root, path));
  }
  writeFileSync(join(root, 'init'), initScript(script, hasNetwork), { mode: 0o755 });

  // The kernel unpacks one archive over another.
  const archive = join(scratch(), 'initramfs');
  for (const cwd of [...folders, root]) {
    const input = run('find', ['.', '-path', './usr/share', '-prune', '-o', '-print'], { cwd });
    appendFileSync(archive, run('cpio', ['--quiet', '-o', '-H', 'newc', '-R', '0:0'], { cwd, input }));
  }
  return archive;
}

function twoClustersTree() {
  const tree = join(scratch(), 'board.dtb');
  run('dtc', ['-o', tree, join(sourceFolder, 'tests/device/two-clusters.dts')]);
  return tree;
}

/**
 * Boots a guest that runs `script` as root and then powers off. Gives {child, output, done}, as start() does.
 * - files: {guest path: host path}; by default the static binary as /bin/hwscope
 * - folders: trees to unpack at /, such as those of debianPackages(); their usr/share is left out
 * - icount: time follows the instructions run, so that the PMU counts exactly and a sleep takes no time
 * - twoClusters: CPUs 0-1 and 2-3 get a PMU each; otherwise there are two CPUs and one PMU
 * - largePages: Linux 6.12 on 16 KB pages, with no network; otherwise 6.1 on 4 KB pages
 * - signsPointers: the CPUs have pointer authentication
 * - forward: {port on the host's loopback: port in the guest}; the guest can reach nothing itself
 */
export function startGuest({
  script,
  files = { '/bin/hwscope': arm64Binary },
  folders = [],
  icount = false,
  twoClusters = false,
  largePages = false,
  signsPointers = false,
  forward,
}) {
  assert.ok(!Object.values(files).includes(arm64Binary) || existsSync(arm64Binary), 'run `deploy/build arm64` first');
  assert.ok(!(twoClusters && forward), 'the board with two clusters has no network');
  const [version] = readdirSync(join(kernelFolder(), 'lib/modules'));
  const ports = Object.entries(forward ?? {}).map(([host, guest]) => `,hostfwd=tcp:127.0.0.1:${host}-:${guest}`);
  return start('qemu-system-aarch64', [
    ...['-M', 'virt,gic-version=3', '-cpu', signsPointers ? 'max,pauth-impdef=on,sve=off,pmu=on' : 'cortex-a76,pmu=on', '-m', '512', '-no-reboot'],
    ...['-display', 'none', '-monitor', 'none', '-serial', 'stdio'],
    ...(twoClusters ? ['-smp', '4', '-dtb', twoClustersTree()] : ['-smp', '2']),
    ...(icount ? ['-icount', forward ? 'shift=0' : 'shift=0,sleep=off'] : []),
    ...(forward
      ? ['-netdev', `user,id=net,restrict=on${ports.join('')}`, '-device', 'virtio-net-device,netdev=net']
      : ['-nic', 'none']),
    ...['-kernel', largePages ? newerKernel() : join(kernelFolder(), 'boot', `vmlinuz-${version}`)],
    ...['-initrd', packInitramfs({ script, files, folders, hasNetwork: Boolean(forward) }, version)],
    ...['-append', 'console=ttyAMA0 loglevel=1 panic=-1 cryptomgr.notests'],
  ]);
}

/**
 * Runs each of {name: shell command} in one guest, in order, and gives {name: {code, stdout, stderr, json}}.
 * The guest's second user is called "user".
 */
export async function runInGuest(commands, options) {
  const script = Object.values(commands).map(
    (command) => `(\n${command}\n) >/tmp/out 2>/tmp/err; echo "@@@$?"; cat /tmp/out; echo @@@; cat /tmp/err`,
  );
  const { stdout, stderr } = await startGuest({ ...options, script: `${script.join('\n')}\necho @@@` }).done;
  const pieces = stdout.replaceAll('\r', '').split('@@@').slice(1, -1);
  assert.equal(pieces.length, 2 * script.length, `the guest stopped early:\n${stdout}${stderr}`);
  const result = (index) => ({
    code: parseInt(pieces[2 * index], 10),
    stdout: pieces[2 * index].replace(/^\d+\n/, ''),
    stderr: pieces[2 * index + 1].slice(1),
    get json() {
      assert.equal(this.code, 0, this.stderr);
      return JSON.parse(this.stdout);
    },
  });
  return Object.fromEntries(Object.keys(commands).map((name, index) => [name, result(index)]));
}
