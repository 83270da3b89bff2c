import { closeSync, openSync, writeFileSync } from 'node:fs';
import { Decompress } from 'fzstd';
import { errorText } from '../../../shared/model/diagnostics';
import { bits, type ByteRange, type Fields } from './binary';

const MAGIC = 0xfd2fb528;
/** zstd's own default limit. The decoder allocates whatever window a frame asks for. */
const MOST_WINDOW_BYTES = 128 << 20;

function frameHeader(head: Fields): { length: number; windowBytes: number; checksumBytes: number } {
  const flags = head.u8(4);
  const isSingleSegment = bits(flags, 5, 5);
  const sizeAt = 6 - isSingleSegment + [0, 1, 2, 4][flags & 3];
  const sizeBytes = [isSingleSegment, 2, 4, 8][flags >> 6];
  const contentBytes = [head.u8(sizeAt), head.u16(sizeAt) + 256, head.u32(sizeAt), head.size(sizeAt)][flags >> 6];
  const windowBytes = isSingleSegment ? contentBytes : 2 ** (10 + (head.u8(5) >> 3)) * (1 + (head.u8(5) & 7) / 8);
  return { length: sizeAt + sizeBytes, windowBytes, checksumBytes: flags & 4 };
}

/**
 * Unpacks one frame into a file, a block at a time, until `isTooLarge` says so. What came before any damage is kept, and the damage
 * is returned.
 */
export function unpackZstd(
  packed: ByteRange,
  path: string,
  isTooLarge: (bytes: number) => boolean,
): { byte: number; why: string } | undefined {
  const output = openSync(path, 'w');
  let at = 0;
  let unpacked = 0;
  const blocks: Uint8Array[] = [];
  const damage = (why: string): { byte: number; why: string } => ({ byte: packed.offset + at, why });
  try {
    const head = packed.read(0, 18);
    const { length, windowBytes, checksumBytes } = frameHeader(head);
    if (head.u32(0) !== MAGIC) return damage('it is not zstd data');
    if (windowBytes > MOST_WINDOW_BYTES) return damage('its zstd window is over the limit of 128 MB');
    const decoder = new Decompress((block) => blocks.push(block));
    for (let blockAt = length, isLast = false; !isLast; at = blockAt) {
      const header = packed.read(blockAt, 4).bytes.reduceRight((word, byte) => (word << 8) | byte, 0);
      isLast = (header & 1) === 1;
      blockAt += 3 + (bits(header, 1, 2) === 1 ? 1 : bits(header, 3, 23)) + (isLast ? checksumBytes : 0);
      if (blockAt > packed.length) return damage('its zstd data is cut off');
      try {
        decoder.push(packed.read(at, blockAt - at).bytes, isLast);
      } catch (error) {
        return damage(`its zstd data is damaged (${errorText(error)})`);
      }
      for (const block of blocks.splice(0)) {
        if (isTooLarge((unpacked += block.length))) return damage('it unpacks to more than it should');
        writeFileSync(output, block);
      }
    }
    return at < packed.length ? damage('more data follows its zstd frame') : undefined;
  } finally {
    closeSync(output);
  }
}
