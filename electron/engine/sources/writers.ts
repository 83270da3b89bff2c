// A database cannot be read while it is written, and the files that its writer keeps beside it are part of what it holds.
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { signatureOf, toSourceFile } from '../formats/common/sourceFile';
import { writerFilesOf } from '../formats/common/sqlite';

/** A database is read once it has been left alone for this long; for longer if its writer's journal is still there. */
const QUIET_MS = 700;
const QUIET_WITH_JOURNAL_MS = 5000;
const POLL_MS = 100;
export const MOST_WAIT_MS = 10_000;

/** Differs whenever the writer's files may. */
export function writerStateOf(path: string, endings: string[]): string {
  return writerFilesOf(path, endings)
    .map((file) => toSourceFile(file.path, file.stats, false).signature)
    .join();
}

/** Says whether the writer came to rest. It calls `waits` if there is any waiting. */
export async function waitForWriter(path: string, endings: string[], signal: AbortSignal, waits: () => void): Promise<boolean> {
  const deadline = Date.now() + MOST_WAIT_MS;
  let lastState = '';
  let quietSince = 0;
  for (;;) {
    const all = [statSync(path, { bigint: true }), ...writerFilesOf(path, endings).map(({ stats }) => stats)];
    const state = all.map(signatureOf).join();
    // A file server's clock can be ahead, so a file is also quiet once it has been seen unchanged for long enough.
    const changedMs = lastState ? Date.now() : Math.min(Date.now(), Math.max(...all.map(({ mtimeMs }) => Number(mtimeMs))));
    if (state !== lastState) quietSince = changedMs;
    lastState = state;
    if (Date.now() - quietSince >= (all.length > 1 ? QUIET_WITH_JOURNAL_MS : QUIET_MS)) return true;
    if (Date.now() >= deadline) return false;
    waits();
    await sleep(POLL_MS, undefined, { signal });
  }
}
