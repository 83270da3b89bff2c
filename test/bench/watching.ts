import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeRocpd } from '../builders/rocpd';
import { agents, kernel, textOf } from '../builders/rocprofCsv';
import { launch } from '../e2e/launch';
import { seconds, type Measurement } from './measurement';

/** How long the window takes to show each kind of change to a folder. */
export async function* benchWatching(home: string): AsyncGenerator<Measurement> {
  const folder = join(home, 'watched');
  const file = join(folder, '7_kernel_trace.csv');
  const rows = Array.from({ length: 900 }, (_, at) => kernel('k', at * 10, at * 10 + 5, { Dispatch_Id: at + 1 }));
  const first = (count: number): string => textOf('kernel_trace', rows.slice(0, count));
  const changes: [shows: string, change: () => void][] = [
    ['300 events', () => writeFileSync(file, first(300))],
    ['900 events', () => appendFileSync(file, first(900).slice(first(300).length))],
    ['100 events', () => writeFileSync(file, first(100))],
    ['Waiting for a run', () => rmSync(file)],
    ['900 events', () => writeRocpd(join(folder, '8_results.db'), { agent_info: agents(['gfx942']), kernel_trace: rows })],
  ];
  mkdirSync(folder, { recursive: true });
  const { app, page } = await launch(home, [folder]);
  await page.getByText('Waiting for a run').waitFor();
  let slowestMs = 0;
  for (const [shows, change] of changes) {
    change();
    const changedAt = performance.now();
    await page.waitForFunction((text) => document.body.textContent.includes(text), shows);
    slowestMs = Math.max(slowestMs, performance.now() - changedAt);
  }
  await app.close();
  yield {
    what: 'Window: slowest of five changes to a folder',
    measured: seconds(slowestMs),
    target: 'within 2 s',
    met: slowestMs < 2000,
  };
}
