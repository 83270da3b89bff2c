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
export function describeChoice({ state: { runs }, run, shown }: Opened, option = '--run'): string {
  return shown && runs.length > 1
    ? ` of run ${shown.id} of ${runs.length}${run ? '' : `, the newest; ${option} picks another`}`
    : '';
}

export function parseRun(text: string): number {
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

const isUnreadable = ({ paths, recognised }: CaptureState): boolean => paths.length > 0 && !recognised;

export function openedAs(engine: Engine, state: CaptureState, runId: number | undefined): Opened {
  const run = state.runs.find(({ id }) => id === runId);
  if (runId && !run && !isUnreadable(state))
    throw new UsageError(`There is no run ${runId}: the capture has ${plural(state.runs.length, 'run')}.`);
  return { engine, state, run, shown: run ?? state.runs.find(({ key }) => key === state.newestRun) };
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
    process.exitCode = isUnreadable(state) ? exitStatus.nothingReadable : exitStatus.done;
    await answer(openedAs(engine, state, options.run));
  } finally {
    await engine.dispose();
  }
}
