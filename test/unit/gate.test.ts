import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Story, US } from '../builders/story';
import { folderOf, tracelane } from './harness';

function rank(launches: number, thread: number) {
  const story = new Story();
  for (let at = 0; at < launches; at++) story.launch('k', 20 * US * at, 20 * US * at + 5 * US, 20 * US * at + 15 * US, thread);
  for (const row of story.records.kernel_trace) row.Thread_Id = thread;
  return story.records;
}
const job = (launches: number) => folderOf({ 70: rank(launches, 70), 71: rank(launches, 71) });
const gate = (before: string, after: string, ...more: string[]) =>
  tracelane(['diff', before, after, '--fail-above', '5%', ...more]);
const rewrite = (change: (text: string) => string) => (path: string) => writeFileSync(path, change(readFileSync(path, 'utf8')));
const cut = rewrite((text) => text.slice(0, 900));

test.each([
  ['cut short', cut],
  ['cut at the end of a row', rewrite((text) => `${text.split('\n').slice(0, 3).join('\n')}\n`)],
  ['empty', rewrite(() => '')],
  ['unreadable', rewrite(() => '\0\0\0')],
  ['gone', rmSync],
])('with a kernel file that is %s, the gate gives no verdict', (_, damage) => {
  const whole = job(10);
  const damaged = job(18);
  damage(join(damaged, '71_kernel_trace.csv'));
  const { status, stdout } = gate(whole, damaged);
  expect([status, stdout.includes('No verdict'), stdout.includes('Passed')]).toEqual([1, true, false]);
  expect(gate(damaged, whole, '--json').json()).toMatchObject({
    failed: null,
    losses: { before: [expect.any(String)], after: [] },
  });
});

test('damage that costs no kernel leaves the verdict', () => {
  const after = job(20);
  cut(join(after, '71_hip_api_trace.csv'));
  expect([gate(job(10), after).status, gate(job(20), after).status]).toEqual([3, 0]);
});

test('a kernel that ends before it starts leaves no verdict', () => {
  const after = rank(10, 70);
  after.kernel_trace[3].End_Timestamp = after.kernel_trace[0].Start_Timestamp;
  expect(gate(folderOf({ 70: rank(10, 70) }), folderOf({ 70: after })).status).toBe(1);
});
