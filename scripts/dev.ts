// Opens the window, and builds again whenever a source file is saved. The page and the engine are reloaded on what is open.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { watch } from 'node:fs';
import pLimit from 'p-limit';
import { findElectron, sandboxFlags } from '../electron/cli/common/runtime';
import { buildAll } from './bundles';

/** An editor saves in several steps. */
const QUIET_MS = 100;
/** A change here needs a new main process. */
const OF_MAIN = /^electron.(main|preload|stored)|^shared.contract/;

const project = process.cwd();
const electron = findElectron(project);
const inTurn = pLimit(1);
const changed: string[] = [];
let timer: NodeJS.Timeout | undefined;

function startApp(): ChildProcess {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const args = [...sandboxFlags(), project, ...process.argv.slice(2)];
  const child = spawn(electron, args, { cwd: process.env.INIT_CWD, env, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
  return child.on('exit', (status) => child.killed || process.exit(status ?? 1));
}

async function rebuild(): Promise<void> {
  try {
    await buildAll();
  } catch {
    // esbuild has said what is wrong, and the window keeps the last build.
    return;
  }
  if (changed.splice(0).some((path) => OF_MAIN.test(path))) {
    app.kill();
    await once(app, 'exit');
    app = startApp();
    console.log('Restarted.');
  } else {
    app.send('reload');
    console.log('Reloaded.');
  }
}

let app = startApp();
process.on('exit', () => app.kill()).on('SIGTERM', () => process.exit());
for (const folder of ['shared', 'electron', 'renderer'])
  watch(folder, { recursive: true }, (_, name) => {
    changed.push(`${folder}/${name}`);
    clearTimeout(timer);
    timer = setTimeout(() => void inTurn(rebuild), QUIET_MS);
  });
