// The entry point of an importer process.
import { errorText } from '../../../shared/model/diagnostics';
import { importFile } from './importFile';
import type { ImporterMessage, ImportJob } from './job';

const PROGRESS_INTERVAL_MS = 100;

function send(message: ImporterMessage): void {
  if (process.connected) process.send?.(message);
}

process.on('message', (job: ImportJob) => {
  let reportedAt = Date.now();
  const progress = (share: number): void => {
    if (Date.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
    reportedAt = Date.now();
    send({ type: 'progress', share });
  };
  importFile(job, progress).then(
    () => send({ type: 'done' }),
    (error: unknown) => send({ type: 'failed', reason: errorText(error) }),
  );
});

// Nobody is waiting for the result any more. A normal exit would wait for DuckDB.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
