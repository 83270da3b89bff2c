import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shellWord } from '../../../shared/base/text';
import { recordCommands } from '../../../shared/model/recording';
import { parseRemote } from '../../../shared/model/remotePaths';
import { resolveGiven } from '../../engine/remote/paths';
import { serveStdio } from '../../engine/remote/stdio';
import { print, UsageError, warn } from '../common/output';
import { findElectron, hasDisplay, sandboxFlags } from '../common/runtime';
import type { CaptureOptions } from '../common/withCapture';
import { summarise } from './summary';

/** Opens the window. Without a display, or asked for JSON, prints the summary instead. */
export async function openWindow(paths: string[], options: CaptureOptions & { engine?: 'watch' | 'once' }): Promise<void> {
  if (options.engine) return serveStdio(__dirname, options.engine === 'watch');
  const noneExists = paths.length > 0 && !paths.some((path) => existsSync(path) || parseRemote(path));
  if (noneExists) warn(`"${paths[0]}" is neither a path that exists nor a command. See tracelane --help.`);
  if (options.json || noneExists || !hasDisplay()) {
    if (paths.length || options.json) return summarise(paths, options);
    return print(
      'There is no display, so no window can open. Give a PATH to print its summary:',
      '',
      `  ${recordCommands.trace}`,
      '  tracelane traces',
      '',
      'tracelane --help lists the commands.',
    );
  }
  if (options.offset) throw new UsageError('In the window, offsets are set under Ranks. --offset is for the commands.');
  if (options.rule) throw new UsageError('In the window, rules are set in Settings. --rule is for the commands.');
  if (options.grouping)
    throw new UsageError('In the window, the grouping is chosen under Capture. --grouping is for the commands.');
  const packageFolder = join(__dirname, '..');
  const [electron, ...app] = process.versions.electron ? [process.execPath] : [findElectron(packageFolder), packageFolder];
  const run = options.run ? [`--run=${options.run}`] : [];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const child = spawn(electron, [...sandboxFlags(), ...app, ...run, ...paths.map(resolveGiven)], {
    stdio: 'inherit',
    env,
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [status, signal] = (await once(child, 'exit')) as [number | null, string | null];
  if (signal === 'SIGTRAP' && process.platform === 'linux') {
    const helper = shellWord(join(dirname(electron), 'chrome-sandbox'));
    warn(
      `If the lines above are about the sandbox, this system forbids user namespaces. Install the .deb, or run: sudo chown root ${helper} && sudo chmod 4755 ${helper}`,
    );
  }
  process.exitCode = status ?? 1;
}
