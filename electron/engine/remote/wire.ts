// The request contract as a stream of bytes. It is MessagePack, since Node's own format can differ between the two ends.
import { decodeMultiStream, Encoder, ExtensionCodec } from '@msgpack/msgpack';
import { version } from '../../../package.json';
import { stampOf } from '../store/stamp';

export const HEARTBEAT_MS = 20_000;
const GREETING = /tracelane-engine (\S+ \S+)\n/;
const MOST_NOISE_BYTES = 1 << 20;

const extensionCodec = new ExtensionCodec();
extensionCodec.register({
  type: 0,
  encode: (value) => (value instanceof Error ? Buffer.from(value.message) : null),
  decode: (bytes) => new Error(new TextDecoder().decode(bytes)),
});
for (const [index, Numbers] of [Uint8Array, Uint32Array, Float32Array, Float64Array].entries())
  extensionCodec.register({
    type: 1 + index,
    encode: (value) => (value instanceof Numbers ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : null),
    decode: (bytes) => new Numbers(new Uint8Array(bytes).buffer),
  });
const encoder = new Encoder({ extensionCodec, ignoreUndefined: true, maxDepth: 2000 });

export function toBytes(message: unknown): Uint8Array {
  return encoder.encode(message);
}

export function messagesIn(chunks: AsyncIterable<Uint8Array>): AsyncIterable<unknown> {
  return decodeMultiStream(chunks, { extensionCodec });
}

/** The version and the build's stamp. Both ends must have the same, since two builds of one version can ask and answer differently. */
export function releaseOf(distFolder: string): string {
  return `${version} ${stampOf(distFolder)}`;
}

export function greeting(release: string): string {
  return `\ntracelane-engine ${release}\n`;
}

/** Passes over whatever login scripts print. Nothing if the stream ends without a greeting. */
export async function readGreeting(
  stream: AsyncIterable<Buffer>,
): Promise<{ release: string; rest: AsyncIterable<Uint8Array> } | undefined> {
  const chunks = stream[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  let found: RegExpExecArray | null = null;
  while (!found) {
    const { done, value } = await chunks.next();
    if (done || head.length > MOST_NOISE_BYTES) return undefined;
    head = Buffer.concat([head, value]);
    found = GREETING.exec(head.toString('latin1'));
  }
  const first = head.subarray(found.index + found[0].length);
  async function* rest(): AsyncGenerator<Uint8Array> {
    if (first.length) yield first;
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  return { release: found[1], rest: rest() };
}
