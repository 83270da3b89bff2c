import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { leadFormat, partFormat } from '../../electron/stored/report';
import { settingsFormat } from '../../electron/stored/settingsFile';
import { parseStored, storedText, versionOf } from '../../shared/base/storedFormat';
import { viewFormat } from '../../shared/contract/savedView';

const format = {
  mark: 'test',
  title: 'test file',
  migrations: [({ a }) => ({ b: a.length }), ({ b }) => ({ c: 2 * b })],
  schema: z.object({ c: z.number() }),
};
const parse = (value: object) => parseStored(format, JSON.stringify({ format: 'test', ...value }));

test('a file goes through each migration after its own version, in order', () =>
  expect([parse({ version: 1, a: 'xyz' }), parse({ version: 2, b: 3 }), parse({ version: 3, c: 6 })]).toEqual(
    [1, 2, 3].map((version) => ({ content: { c: 6 }, version })),
  ));

test.each([
  [{ version: 1 }, 'fields of version 1'],
  [{ version: 0, a: 'x' }, 'does not state'],
  [{ version: 4, c: 6 }, 'newer Tracelane'],
])('%j gets a message', (value, cause) => expect(parse(value).cause).toContain(cause));

test('a file is written in the newest version', () =>
  expect(JSON.parse(storedText(format, { c: 6 }))).toEqual({ format: 'test', version: 3, c: 6 }));

test.each([
  ['settings', settingsFormat],
  ['view', viewFormat],
  ['report', leadFormat],
  ['report', partFormat],
])('each version of a %s has a sample', (name, stored) => {
  const versions = readdirSync('test/stored').flatMap((file) => new RegExp(`^${name}-v(\\d+)`).exec(file)?.[1] ?? []);
  expect(new Set(versions).size).toBe(versionOf(stored));
});
