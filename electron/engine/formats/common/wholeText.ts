import { bisectRight } from 'd3-array';
import type { Sink } from './sink';
import type { Source } from './source';

const MOST_BYTES = 256 << 20;

/** A file that is read as one text, such as a log or a YAML file. */
export async function wholeText(source: Source, sink: Sink): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of source.content()) {
    chunks.push(Buffer.from(chunk));
    if ((length += chunk.length) < MOST_BYTES) continue;
    sink.problem({
      code: 'limit-exceeded',
      cause: 'The text is longer than the limit of 256 MB, so the rest was not read.',
      remedy: 'Split the file.',
    });
    break;
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Gives the line, from 1, of each position in a text. */
export function lineFinder(text: string): (position: number) => number {
  const starts = Array.from(text.matchAll(/\n/g), ({ index }) => index + 1);
  return (position) => bisectRight(starts, position) + 1;
}
