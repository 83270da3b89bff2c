// Packs the built app: tsx scripts/package.ts [--out FOLDER] [archive] [deb] [headless]
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { findElectronFolder, LIBRARIES } from '../electron/cli/common/runtime';
import { author, description, version } from '../package.json';

const { values, positionals } = parseArgs({ options: { out: { type: 'string', default: 'release' } }, allowPositionals: true });
const out = resolve(values.out);
const app = join(out, process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`);
const stage = join(out, 'stage');
const stem = `tracelane-${version}-linux-${process.arch}`;

const run = (program: string, ...args: string[]): string =>
  execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

function put(path: string, text: string, mode = 0o644): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
}

/** `bin/tracelane`, which works through a link from anywhere. */
function putCommand(folder: string, line: string): void {
  put(join(folder, 'bin', 'tracelane'), `#!/bin/sh\nhere=$(dirname "$(dirname "$(readlink -f "$0")")")\n${line} "$@"\n`, 0o755);
}

function buildApp(...flags: string[]): void {
  const settings = [`--config.electronDist=${findElectronFolder(process.cwd())}`, `--config.directories.output=${out}`];
  execFileSync(process.execPath, ['node_modules/electron-builder/cli.js', ...flags, ...settings], { stdio: 'inherit' });
}

function tar(name: string): string {
  const file = join(out, `${name}.tar.gz`);
  run('chmod', '-R', 'u+rwX,go=rX', stage);
  run('tar', '--owner=0', '--group=0', '-czf', file, '-C', stage, name);
  return file;
}

// electron-builder's own archive and deb targets download their tools, so the system's are used.
const targets: Record<string, () => string> = {
  archive() {
    cpSync(app, join(stage, stem), { recursive: true, verbatimSymlinks: true });
    return tar(stem);
  },

  deb() {
    const home = join(stage, 'opt', 'Tracelane');
    const share = join(stage, 'usr', 'share');
    const arch = run('dpkg', '--print-architecture').trim();
    cpSync(app, home, { recursive: true, verbatimSymlinks: true });
    cpSync('assets/linux/tracelane.desktop', join(share, 'applications', 'tracelane.desktop'));
    cpSync('assets/linux/tracelane.xml', join(share, 'mime', 'packages', 'tracelane.xml'));
    cpSync('assets/icon.svg', join(share, 'icons', 'hicolor', 'scalable', 'apps', 'tracelane.svg'));
    cpSync('assets/icon.png', join(share, 'pixmaps', 'tracelane.png'));
    cpSync('LICENSE', join(share, 'doc', 'tracelane', 'copyright'));
    mkdirSync(join(stage, 'usr', 'bin'));
    symlinkSync('../../opt/Tracelane/bin/tracelane', join(stage, 'usr', 'bin', 'tracelane'));
    const fields = {
      Package: 'tracelane',
      Version: version,
      Architecture: arch,
      Maintainer: author,
      'Installed-Size': Number.parseInt(run('du', '-sk', stage)),
      // Newer releases renamed two of them.
      Depends: LIBRARIES.map((name) => (/gtk|asound/.test(name) ? `${name}t64 | ${name}` : name)).join(', '),
      Recommends: 'shared-mime-info, desktop-file-utils, openssh-client',
      Section: 'devel',
      Priority: 'optional',
      Description: `${description}\n It shows the timelines, counters and waves that rocprofv3, PyTorch and\n Radeon GPU Profiler record.`,
    };
    put(
      join(stage, 'DEBIAN', 'control'),
      Object.entries(fields)
        .map(([name, value]) => `${name}: ${value}\n`)
        .join(''),
    );
    run('chmod', '-R', 'u+rwX,go=rX', stage);
    // Chromium's sandbox needs it where the system forbids user namespaces.
    chmodSync(join(home, 'chrome-sandbox'), 0o4755);
    const file = join(out, `tracelane_${version}_${arch}.deb`);
    run('dpkg-deb', '--root-owner-group', '-Zgzip', '-z3', '--build', stage, file);
    return file;
  },

  /** The commands and the engine with a Node of their own, for hosts without root, display or network. */
  headless() {
    if (/libnode|libicu|libuv/.test(run('ldd', process.execPath)))
      throw new Error(
        'This Node needs libraries of its own system, so it cannot be shipped. Pack with an official build of Node.',
      );
    const folder = join(stage, `${stem}-headless`);
    const packages = run('npm', 'ls', '--omit=dev', '--all', '--parseable').trim().split('\n').slice(1);
    for (const path of ['dist', 'LICENSE', 'NOTICE.md', ...packages.filter((name) => !name.includes('musl'))])
      cpSync(path, join(folder, relative('.', path)), { recursive: true });
    cpSync(process.execPath, join(folder, 'node'), { dereference: true });
    const licence = join(dirname(process.execPath), '..', 'LICENSE');
    if (existsSync(licence)) cpSync(licence, join(folder, 'LICENSE.node'));
    putCommand(folder, 'DISPLAY= WAYLAND_DISPLAY= exec "$here/node" "$here/dist/cli.cjs"');
    return tar(`${stem}-headless`);
  },
};

const wanted = positionals.length ? positionals : Object.keys(targets);
const unknown = wanted.find((name) => !Object.hasOwn(targets, name));
if (unknown) throw new Error(`There is no target ${unknown}. Choose among ${Object.keys(targets).join(', ')}.`);

if (process.platform !== 'linux') buildApp();
else {
  if (wanted.some((name) => name !== 'headless')) {
    buildApp('--linux');
    putCommand(app, 'ELECTRON_RUN_AS_NODE=1 exec "$here/tracelane" "$here/resources/app.asar/dist/cli.cjs"');
  }
  for (const name of wanted) {
    rmSync(stage, { recursive: true, force: true });
    console.log(targets[name]());
  }
  rmSync(stage, { recursive: true, force: true });
}
