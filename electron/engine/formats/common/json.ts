import { formatCount } from '../../../../shared/base/text';
import type { Problem } from '../../../../shared/model/diagnostics';
import { JsonStream, type JsonListener } from '../../codecs/jsonStream';
import type { Sink } from './sink';
import type { Source } from './source';

const PREVIEW_BYTES = 8 << 20;

/** Any JSON object. A number of 16 characters or more arrives as a string. */
export type Json = Partial<Record<string, unknown>>;

export function objectOf(value: unknown): Json {
  return typeof value === 'object' && value !== null ? (value as Json) : {};
}

export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value);
}

export function numberOf(value: unknown): number | undefined {
  const number = typeof value === 'string' && value ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

const damages: Record<Parameters<JsonListener['damage']>[1], (byte: string) => Problem> = {
  cut: (byte) => ({
    code: 'truncated-file',
    cause: `The JSON is cut off at byte ${byte}. What came before was read.`,
    remedy: 'If the profiler is still writing, wait. Otherwise record or copy the file again.',
  }),
  invalid: (byte) => ({
    code: 'bad-row',
    cause: `The JSON is not valid from byte ${byte}. The records that could be made out were read.`,
    remedy: 'An unescaped quote or line break in a name does this; correct it, or copy the file again.',
  }),
  mended: (byte) => ({
    code: 'bad-row',
    severity: 'info',
    cause: `The record at byte ${byte} has a bare inf or nan, which was read as no value, or unescaped backslashes, which were read as text.`,
    remedy: 'Nothing needs to be done.',
  }),
  'too long': (byte) => ({
    code: 'limit-exceeded',
    cause: `The record at byte ${byte} is longer than the limit of 16 MB, so it was skipped.`,
    remedy: 'Shorten or delete it.',
  }),
  'too deep': (byte) => ({
    code: 'limit-exceeded',
    cause: `The record at byte ${byte} passes the limit of 256 levels of nesting, so it was skipped.`,
    remedy: 'Flatten or delete that value.',
  }),
};

export async function readJson(
  source: Source,
  sink: Sink,
  listener: Omit<JsonListener, 'damage'> & Partial<JsonListener>,
  isFragment = false,
): Promise<void> {
  const stream = new JsonStream(
    { damage: (byte, kind) => sink.problem(damages[kind](formatCount(byte))), ...listener },
    isFragment,
  );
  let position = 0;
  for await (const chunk of source.content()) {
    stream.push(chunk);
    if (source.preview && (position += chunk.length) >= PREVIEW_BYTES) return stream.pause();
    await sink.drain();
  }
  stream.end();
}

export const wholeNumber = (value: unknown): number | undefined =>
  Number.isSafeInteger(numberOf(value)) ? numberOf(value) : undefined;
