import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { recordCommands } from '../../../shared/model/recording';
import { print, warn } from '../output';
import { findElectron, hasDisplay, sandboxFlags } from '../runtime';
import type { CaptureOptions } from '../withCapture';
import { runSummary } from './summary';

/** Opens the window. Without a display, or asked for JSON, prints the summary instead. */
export async function runOpen(paths: string[], options: CaptureOptions): Promise<void> {
  const noneExists = paths.length > 0 && !paths.some((path) => existsSync(path));
  if (noneExists) warn(`"${paths[0]}" is neither a path that exists nor a command. See tracelane --help.`);
  if (options.json || noneExists || !hasDisplay()) {
    if (paths.length || options.json) return runSummary(paths, options);
    return print(
      'There is no display, so no window can open. Give a PATH to print its summary:',
      '',
      `  ${recordCommands.trace}`,
      '  tracelane traces',
      '',
      'tracelane --help lists the commands.',
    );
  }
  const packageFolder = join(__dirname, '..');
  const electron = findElectron(packageFolder);
  const run = options.run ? [`--run=${options.run}`] : [];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const child = spawn(electron, [...sandboxFlags(), packageFolder, ...run, ...paths.map((path) => resolve(path))], {
    stdio: 'inherit',
    env,
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [status] = (await once(child, 'exit')) as [number | null];
  process.exitCode = status ?? 1;
}
