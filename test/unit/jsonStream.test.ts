import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonStream } from '../../electron/engine/codecs/jsonStream';

function streamed(text: string, chunkBytes: number) {
  const items = [];
  const damages = [];
  const bytes = Buffer.from(text);
  const stream = new JsonStream({
    route: (path) => (path === '' ? 'enter' : path === 'events' ? 'items' : 'skip'),
    take: (_, value) => items.push(value),
    damage: (byte, kind) => damages.push([byte, kind]),
  });
  for (let at = 0; at < bytes.length; at += chunkBytes) stream.push(bytes.subarray(at, at + chunkBytes));
  stream.end();
  return { items, damages };
}

/** What the stream promises: JSON.parse's values, with long numbers left as their text. */
const expected = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value), (_, part) => (typeof part === 'number' && String(part).length >= 16 ? String(part) : part));
const values = fc.jsonValue({ stringUnit: fc.constantFrom(...'a"\\\n{}[],: é😀1'), maxDepth: 3 });
const chunkSizes = fc.integer({ min: 1, max: 60 });

test('any JSON gives its items, however it is spaced and split, and whatever is skipped around them', () => {
  fc.assert(
    fc.property(values, fc.array(values), values, chunkSizes, fc.constantFrom(0, 2), (before, events, after, size, indent) => {
      expect(streamed(JSON.stringify({ before, events, after }, null, indent), size)).toEqual({
        items: expected(events),
        damages: [],
      });
    }),
    { numRuns: 400 },
  );
});

test('a cut keeps exactly the items before it, and names its byte', () => {
  fc.assert(
    fc.property(fc.array(fc.record({ value: values })), fc.nat(), chunkSizes, (events, place, size) => {
      const whole = JSON.stringify({ events }).replaceAll(/[é😀]/gu, 'e');
      const cut = 1 + (place % (whole.length - 1));
      const all = JSON.parse(whole).events;
      const kept = all.filter((_, index) => JSON.stringify({ events: all.slice(0, index + 1) }).length - 2 <= cut);
      expect(streamed(whole.slice(0, cut), size)).toEqual({ items: expected(kept), damages: [[cut, 'cut']] });
    }),
    { numRuns: 400 },
  );
});

test('an invalid item costs only itself', () => {
  expect(streamed('{"events":[{"a":1},{"a":nope},{"a":12000000000000001}]}', 7)).toEqual({
    items: [{ a: 1 }, { a: '12000000000000001' }],
    damages: [[19, 'invalid']],
  });
});

test.each([1, 7, 50, 5000])('nesting past the limit costs only its own record, in chunks of %i', (chunkBytes) => {
  const deep = `${'['.repeat(300)}"]"${']'.repeat(300)}`;
  expect(streamed(`{"other":${deep},"events":[1,${deep},2]}`, chunkBytes)).toEqual({
    items: [1, 2],
    damages: [[625, 'too deep']],
  });
});
