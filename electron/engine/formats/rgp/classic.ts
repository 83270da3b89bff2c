import { formatCount } from '../../../../shared/base/text';
import type { ByteRange, Fields } from '../../codecs/binary';
import { CodeObject } from '../../codecs/elf';
import type { Sink } from '../common/sink';
import {
  addRawCounter,
  counterUnits,
  MOST_CHUNKS,
  MOST_COUNTERS,
  MOST_TABLE_BYTES,
  newProfile,
  tooManyChunks,
  type Profile,
} from './profile';

const FILE_HEADER_BYTES = 56;
const CHUNK_HEADER_BYTES = 16;
const archs: Partial<Record<number, string>> = {
  1: 'gfx6',
  2: 'gfx7',
  3: 'gfx8',
  4: 'gfx8.1',
  5: 'gfx9',
  7: 'gfx10.1',
  9: 'gfx10.3',
  12: 'gfx11.0',
  13: 'gfx11.5',
  16: 'gfx12',
};
const apis: Partial<Record<number, string>> = { 0: 'DirectX 12', 1: 'Vulkan', 2: 'generic', 3: 'OpenCL', 5: 'HIP' };

interface Chunk {
  range: ByteRange;
  /** Enough for every fixed field. */
  head: Fields;
  profile: Profile;
  /** The stream descriptions, by chunk index. */
  descriptions: Map<number, Fields>;
}

function table({ range, head }: Chunk, recordBytes: number): Fields[] {
  return range.read(32, MOST_TABLE_BYTES).records(0, Math.max(recordBytes, head.u32(24)), head.u32(28));
}

function readGpu({ head, profile }: Chunk): void {
  profile.gpu = {
    name: head.text(152, 256),
    arch: archs[head.u32(96)] ?? '',
    index: head.u32(100),
    deviceId: head.u32(40),
    engines: head.u32(56),
    cusPerEngine: head.u32(60),
    simdsPerCu: head.u32(64),
    wavesPerSimd: head.u32(68),
    memoryBytes: head.size(128),
    l2Bytes: head.u32(140),
    ldsBytes: head.u32(148),
    shaderHz: head.size(24),
    memoryHz: head.size(32),
    mostShaderHz: head.size(432),
    timestampHz: head.size(424),
  };
}

function readStream({ range, head, profile, descriptions }: Chunk): void {
  const description = descriptions.get(head.u8(1));
  profile.streams.push({
    engine: description?.u32(16) ?? head.u8(1),
    version: description?.u32(20) ?? 0,
    detailedUnit: description && description.length >= 32 ? description.u32(28) : undefined,
    open: () => range.part(24, head.u32(20)),
  });
}

function readQueues({ range, head, profile }: Chunk): void {
  const tables = range.read(32, MOST_TABLE_BYTES);
  const recordsOf = (at: number, count: number, bytes: number, least: number): Fields[] =>
    tables.records(at, Math.max(least, Math.floor(bytes / count)), count);
  for (const [index, queue] of recordsOf(0, head.u32(16), head.u32(20), 24).entries()) profile.queues.set(index, queue.u8(16));
  for (const event of recordsOf(head.u32(20), head.u32(24), head.u32(28), 56)) {
    const [frame, cpu, begin, end] = [8, 32, 40, 48].map((at) => event.u64(at));
    profile.queueEvents.push({ type: event.u32(0), queue: event.u32(16), frame, cpu, begin, end });
  }
}

function readCodeObjects({ range, head, profile }: Chunk): void {
  for (let at = 32, left = Math.min(head.u32(28), MOST_CHUNKS); left > 0 && at + 4 <= range.length; left--) {
    const length = range.read(at, 4).u32(0);
    const code = CodeObject.from(range.part(at + 4, length));
    if (code) profile.objects.push({ hash: code.pipelineHash, code });
    at += 4 + length;
  }
}

function readRawCounters({ range, head, profile }: Chunk): void {
  const isOld = head.u16(6) < 2;
  const [preamble, samples, count, size] = isOld
    ? [32, head.u32(20), head.u32(24), 16]
    : [20, 24, 28, 32].map((at) => head.u32(at));
  const descriptors = range
    .read(preamble + 8 * samples, MOST_TABLE_BYTES)
    .records(0, Math.max(16, size), Math.min(count, MOST_COUNTERS));
  const counters = descriptors.map((one) =>
    isOld
      ? { block: one.u32(0), offset: one.u32(8), event: one.u32(12), width: 2 }
      : { block: one.u32(0), event: one.u32(8), offset: one.u32(12), width: one.u32(16) },
  );
  // Writers disagree on whether offsets count from the chunk or from the end of its preamble. Only the first would overrun.
  const origin = counters.some(({ offset, width }) => preamble + offset + samples * width > range.length) ? 0 : preamble;
  const times = range.part(preamble, 8 * samples);
  for (const { offset, ...counter } of counters)
    addRawCounter(profile, { ...counter, times, bytes: range.part(origin + offset, samples * counter.width) });
}

function readDerivedCounters({ range, head, profile }: Chunk): void {
  const [dataAt, samples, groupCount, counterCount, componentCount] = [16, 24, 28, 32, 36].map((at) => head.u32(at));
  let at = dataAt + 8 * samples;
  const records: Fields[] = [];
  while (records.length < Math.min(MOST_COUNTERS, groupCount + counterCount + componentCount) && at < range.length) {
    const length = Math.max(16, range.read(at, 4).u32(0));
    records.push(range.read(at, Math.min(length, 1 << 13)));
    at += length;
  }
  const nameOf = (record: Fields): string => record.text(record.u32(4), record.u32(8));
  const owners = new Map<number, string>();
  for (const [index, record] of records.slice(groupCount).entries()) {
    const isComponent = index >= counterCount;
    const textEnd = record.u32(4) + record.u32(8) + record.u32(12);
    if (!isComponent) for (const member of record.records(textEnd, 4, record.u32(16))) owners.set(member.u32(0), nameOf(record));
    profile.curves.push({
      // Components' names repeat.
      name: isComponent ? `${owners.get(index - counterCount) ?? 'component'} · ${nameOf(record)}` : nameOf(record),
      description: record.text(record.u32(4) + record.u32(8), record.u32(12)),
      unit: counterUnits[isComponent ? record.u32(16) : record.u8(20)],
      isRaw: isComponent,
      times: range.part(dataAt, 8 * samples),
      values: [{ bytes: range.part(at + index * 8 * samples, 8 * samples), width: 8 }],
    });
  }
}

const chunkTypes: Partial<Record<number, [name: string, read?: (chunk: Chunk) => unknown]>> = {
  0: ['GPU', readGpu],
  1: ['stream description'],
  2: ['stream', readStream],
  3: [
    'API',
    ({ head, profile }) =>
      (profile.api = { name: apis[head.u32(16)] ?? `API ${head.u32(16)}`, major: head.u16(20), minor: head.u16(22) }),
  ],
  5: ['queue events', readQueues],
  6: ['clock calibration', ({ head, profile }) => (profile.calibration ??= { cpu: head.u64(16), gpu: head.u64(24) })],
  7: [
    'CPU',
    ({ head, profile }) =>
      (profile.cpu = {
        name: head.text(32, 48),
        timestampHz: head.size(88),
        threads: head.u32(100),
        cores: head.u32(104),
        memoryBytes: head.u32(108) * 2 ** 20,
      }),
  ],
  8: ['hardware counters', readRawCounters],
  9: ['code objects', readCodeObjects],
  10: [
    'code object loads',
    (chunk) => {
      for (const load of table(chunk, 40)) if (!load.u32(0)) chunk.profile.loads.push({ base: load.size(8), hash: load.u64(16) });
    },
  ],
  11: [
    'pipelines',
    (chunk) => {
      for (const one of table(chunk, 88)) chunk.profile.pipelines.set(one.u64(0), { hash: one.u64(8), name: one.text(24, 64) });
    },
  ],
  13: ['data fabric counters'],
  14: ['instrumentation table'],
  128: ['derived counters', readDerivedCounters],
};

/** The container that begins with "B00P": a header, and chunks one after the other. */
export function readClassic(file: ByteRange, sink: Sink): Profile {
  const header = file.read(0, FILE_HEADER_BYTES);
  const profile = newProfile(`classic, version ${header.u32(4)}.${header.u32(8)}`);
  const [second, minute, hour, day, month, year] = [20, 24, 28, 32, 36, 40].map((at) => header.u32(at));
  if (day && year < 300) profile.wallMs = Date.UTC(1900 + year, month, day, hour, minute, second) || undefined;

  const chunks: Chunk[] = [];
  const descriptions = new Map<number, Fields>();
  const stop = (code: 'truncated-file' | 'decode-failed', cause: string): void =>
    sink.problem({ code, cause: `${cause} What came before was read.`, remedy: 'Copy the file again, or record it again.' });
  let at = Math.max(FILE_HEADER_BYTES, header.u32(16));
  if (at >= file.length) stop('truncated-file', `The file ends at byte ${formatCount(file.length)}, before its first chunk.`);
  while (at < file.length) {
    const size = file.read(at, CHUNK_HEADER_BYTES).u32(8);
    if (chunks.length === MOST_CHUNKS) sink.problem(tooManyChunks);
    else if (at + Math.max(size, CHUNK_HEADER_BYTES) > file.length)
      stop(
        'truncated-file',
        `The file ends at byte ${formatCount(file.length)}, inside the chunk that begins at byte ${formatCount(at)}.`,
      );
    else if (size < CHUNK_HEADER_BYTES)
      stop('decode-failed', `The chunk at byte ${formatCount(at)} is shorter than its own header.`);
    if (size < CHUNK_HEADER_BYTES || chunks.length === MOST_CHUNKS) break;
    const range = file.part(at, size);
    const head = range.read(0, 512);
    if (head.u8(0) === 1) descriptions.set(head.u8(1), head);
    chunks.push({ range, head, profile, descriptions });
    at += size;
  }
  for (const chunk of chunks) {
    const { range, head } = chunk;
    const [name, read] = chunkTypes[head.u8(0)] ?? [`type ${head.u8(0)}`];
    profile.chunks.push({ name, version: `${head.u16(6)}.${head.u16(4)}`, offset: range.offset, length: range.length });
    read?.(chunk);
  }
  return profile;
}
