// What the user docs promise to programs. Add to test/released.json when they promise more.
// Taking a name out of it breaks someone's script, and needs an upgrade step in CHANGELOG.md.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandLines, fieldsIn } from '../builders/commandOutputs';
import { fullRun } from '../builders/rocprofCsv';
import released from '../released.json';
import { folderOf, newFolder, open, tracelane } from './harness';

const missing = (promised: string, found: string[]) => promised.split(' ').filter((name) => !found.includes(name));
const scratch = newFolder();
const lines = commandLines(scratch);

test.each(Object.entries(released.flags))('tracelane %s has its flags', (command, flags) => {
  const { stdout } = tracelane([command, '--help'].filter(Boolean));
  expect(stdout).toContain(`Usage: tracelane ${command}`);
  expect(missing(flags, stdout.match(/(?<=^ {2}(-\w, )?)--?[\w-]+/gm))).toEqual([]);
});

test.each(Object.entries(released.fields))('the JSON of %s has its fields', (command, fields) => {
  const outputs = lines.filter(([name]) => name === command).map((line) => tracelane([...line, '--json']).json());
  expect(missing(fields, fieldsIn(outputs))).toEqual([]);
});

test.each(Object.entries(released.views))('the SQL view %s has its columns', async (view, columns) => {
  const { ask } = await open(folderOf({ 70: fullRun() }));
  const reply = await ask('sql', { text: `FROM ${view}`, offset: 0, limit: 1 });
  expect(
    missing(
      columns,
      reply.columns.map(({ name }) => name),
    ),
  ).toEqual([]);
});

test('an export has its columns', async () => {
  const { ask } = await open(folderOf({ 70: fullRun() }));
  const path = join(scratch, 'columns.csv');
  await ask('exportEvents', { format: 'csv', path });
  expect(missing(released.exportColumns, readFileSync(path, 'utf8').split('\n')[0].split(','))).toEqual([]);
});
