import { InvalidArgumentError, type Command } from 'commander';
import type { CaptureState, RunInfo } from '../../shared/contract/capture';
import { formatBytes, plural } from '../../shared/model/text';
import { Engine } from '../engine/engine';
import { exitStatus, UsageError } from './output';

const PROGRESS_INTERVAL_MS = 200;

export interface CaptureOptions {
  run?: number;
  json?: boolean;
}

export interface Opened {
  engine: Engine;
  state: CaptureState;
  /** The one that `--run` picks. */
  run?: RunInfo;
  /** That one, or else the newest. */
  shown?: RunInfo;
}

/** Says which run a command took, if there was a choice. */
export function describeChoice({ state: { runs }, run, shown }: Opened): string {
  return shown && runs.length > 1 ? ` of run ${shown.id} of ${runs.length}${run ? '' : ', the newest; --run picks another'}` : '';
}

function parseRun(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Runs count from 1.');
  return Number(text);
}

export function addCaptureOptions(command: Command): Command {
  return command
    .option('--run <N>', 'only this run; runs count from 1, oldest first', parseRun)
    .option('--json', 'print one JSON object');
}

async function settle(engine: Engine): Promise<CaptureState> {
  if (!process.stderr.isTTY) return engine.request('settled', {});
  const timer = setInterval(() => {
    const progress = engine.progress();
    if (progress)
      process.stderr.write(
        `\rReading ${plural(progress.filesLeft, 'file')}: ${formatBytes(progress.doneBytes)} of ${formatBytes(progress.totalBytes)}\u001b[K`,
      );
  }, PROGRESS_INTERVAL_MS);
  return engine.request('settled', {}).finally(() => {
    clearInterval(timer);
    process.stderr.write('\r\u001b[K');
  });
}

/** Reads the paths, lets `answer` ask about them, and sets the exit status. */
export async function withCapture(
  paths: string[],
  options: CaptureOptions,
  answer: (opened: Opened) => Promise<void>,
): Promise<void> {
  const engine = new Engine({ distFolder: __dirname });
  try {
    await engine.request('open', { paths });
    const state = await settle(engine);
    const nothingReadable = paths.length > 0 && !state.recognised;
    const run = state.runs.find(({ id }) => id === options.run);
    if (options.run && !run && !nothingReadable)
      throw new UsageError(`There is no run ${options.run}: the capture has ${plural(state.runs.length, 'run')}.`);
    process.exitCode = nothingReadable ? exitStatus.nothingReadable : exitStatus.done;
    await answer({ engine, state, run, shown: run ?? state.runs.find(({ key }) => key === state.newestRun) });
  } finally {
    await engine.dispose();
  }
}
