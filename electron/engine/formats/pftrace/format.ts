import { BinaryReader } from '@bufbuild/protobuf/wire';
import { formatCount } from '../../../../shared/base/text';
import type { Dialect } from '../../store/manifest';
import type { Format } from '../common/format';
import { byEnding } from '../common/misnamed';
import type { Sink } from '../common/sink';
import type { Source } from '../common/source';
import { PerfettoEvents } from './events';
import { readPacket, type Packet } from './packets';
import { PacketRepeats } from './repeats';

const dialect: Dialect = { id: 'pftrace', title: 'pftrace', precedence: { copy: 2 } };

const TAB = 0x09;
const PACKET_TAG = 0x0a;
const MOST_PACKET_BYTES = 16 << 20;
const RECOGNISED_BYTES = 4096;
const PREVIEW_BYTES = 4 << 20;

interface Outcome {
  /** Where the next packet begins. That is past the bytes if one is too long, and must be passed over. */
  end: number;
  /** Whether what follows can never become a packet. */
  isDamaged: boolean;
  isTooLong?: boolean;
}

/** Hands over the whole packets in some bytes, but for those that `repeats` takes. */
function eachPacket(
  bytes: Uint8Array,
  take: (packet: Packet, from: number, to: number) => void,
  repeats?: PacketRepeats,
): Outcome {
  const reader = new BinaryReader(bytes);
  for (let end = 0; ; end = reader.pos) {
    let packet: Packet;
    if (repeats) end = reader.pos = repeats.takeAll(bytes, end);
    // Omnitrace can leave a zero byte between two packets.
    if (bytes[end] === 0 && bytes[end + 1] === PACKET_TAG) end = ++reader.pos;
    // A length has up to five bytes, each but the last with its top bit set.
    if (bytes.length - end < 6 && bytes.subarray(end + 1).every((byte) => byte >= 0x80)) return { end, isDamaged: false };
    try {
      const tag = reader.uint32();
      const length = reader.uint32();
      const isDamaged = tag !== PACKET_TAG;
      if (!isDamaged && length > MOST_PACKET_BYTES) return { end: reader.pos + length, isDamaged, isTooLong: true };
      if (isDamaged || reader.pos + length > bytes.length) return { end, isDamaged };
      packet = readPacket(reader, length);
    } catch {
      return { end, isDamaged: true };
    }
    take(packet, end, reader.pos);
  }
}

async function read(source: Source, sink: Sink): Promise<void> {
  const events = new PerfettoEvents(source, sink);
  let lostChunks = 0;
  const repeats = new PacketRepeats(sink);
  const take = (packet: Packet, from: number, to: number): void => {
    const done = events.take(packet);
    if (done === 'changed') repeats.forget();
    else if (done) repeats.add(from, to, done);
    lostChunks = Math.max(lostChunks, packet.lostChunks);
    if (packet.isUnread)
      sink.problem({
        code: 'records-skipped',
        severity: 'warning',
        cause: 'The trace has compressed packets or kernel (ftrace) events, which are not read.',
        remedy: 'Record without compression, or open it in Perfetto.',
      });
  };
  let rest = Buffer.alloc(0);
  let position = 0;
  let isDamaged = false;
  /** Of a packet that is too long, the bytes that are still to come. */
  let skipping = 0;
  for await (const chunk of source.content()) {
    const bytes = Buffer.concat([rest, chunk.subarray(skipping)]);
    skipping = Math.max(0, skipping - chunk.length);
    if (skipping) continue;
    const { end, isTooLong, ...outcome } = eachPacket(bytes, take, repeats);
    if (isTooLong)
      sink.problem({
        code: 'limit-exceeded',
        cause: 'A packet is longer than the limit of 16 MB, so it was skipped.',
        remedy: 'Open the trace in Perfetto to see it.',
      });
    rest = bytes.subarray(end);
    skipping = Math.max(0, end - bytes.length);
    position += end;
    isDamaged = outcome.isDamaged;
    if (source.preview && position > PREVIEW_BYTES) return events.finish();
    if (isDamaged) break;
    await sink.drain();
  }
  await events.finish();
  if (rest.length || skipping)
    sink.problem({
      code: isDamaged ? 'decode-failed' : 'truncated-file',
      cause: `The packet at byte ${formatCount(position)} is ${isDamaged ? 'damaged' : 'cut off'}. What came before was read.`,
      remedy: 'If the profiler is still writing, wait. Otherwise record or copy the file again.',
    });
  if (lostChunks)
    sink.problem({
      code: 'buffer-full',
      cause: 'Perfetto’s buffer was full while the file was written, so events are missing.',
      remedy: 'Record with a larger --perfetto-buffer-size, or as CSV or rocpd.',
    });
}

/** Perfetto's packets, as rocprofv3, rocprof-sys and Omnitrace write them. */
export const pftraceFormat: Format = {
  name: 'pftrace',
  misnamed: byEnding('.pftrace'),
  recognise(head, path) {
    // The format has no mark, and a text can begin with the same byte, but every packet names its writer or the clocks.
    // The first packet can be longer than what is looked at, and then only the name tells.
    let isTrace = head[0] === PACKET_TAG && head[1] >= 0x80 && /\.(pftrace|proto)(\.gz)?$/i.test(path);
    if (head[0] === PACKET_TAG)
      eachPacket(
        head.subarray(0, RECOGNISED_BYTES),
        ({ sequence, snapshot }) =>
          (isTrace ||= Boolean(snapshot?.clocks.length) || (sequence > 0 && head.some((byte) => byte < TAB))),
      );
    return isTrace ? { dialect, content: 'events for Perfetto', urgency: 1 } : undefined;
  },
  read,
};
