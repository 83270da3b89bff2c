import { join } from 'node:path';
import * as z from 'zod';
import { formatCount, listed } from '../../../../shared/base/text';
import type { ByteRange, Fields, OpenFiles } from '../../codecs/binary';
import { expandsTooFar } from '../../codecs/content';
import { CodeObject } from '../../codecs/elf';
import { unpackZstd } from '../../codecs/zstd';
import type { Sink } from '../common/sink';
import { addRawCounter, counterUnits, MOST_CHUNKS, MOST_TABLE_BYTES, newProfile, tooManyChunks, type Profile } from './profile';

const ENTRY_BYTES = 64;
const apis = ['generic', 'DirectX 9', 'DirectX 11', 'DirectX 12', 'Vulkan', 'OpenGL', 'OpenCL', undefined, 'HIP'];

interface Chunk {
  id: string;
  version: number;
  header: Fields;
  data(): ByteRange;
}

interface Reading {
  profile: Profile;
  /** The hash of each pipeline's code object, where that is not the pipeline's own. */
  objectHashes: Map<bigint, bigint>;
  sampleTimes?: ByteRange;
  derived: { index: number; components: number[]; curve: Profile['curves'][number] }[];
}

const fieldsOf = (chunk: Chunk, length = MOST_TABLE_BYTES): Fields => chunk.data().read(0, length);
const recordsOf = (chunk: Chunk, size: number): Fields[] => fieldsOf(chunk).records(0, size, chunk.header.u32(0));

const systemInfo = z.object({
  cpus: z.array(
    z.object({
      name: z.string().catch(''),
      numPhysicalCores: z.number().catch(0),
      numLogicalCores: z.number().catch(0),
      cpuTimeClockFreq: z.number().catch(0),
    }),
  ),
});

/** Only the CPU is taken: the rest describes the user's machine and its processes. */
function readSystem(chunk: Chunk, { profile }: Reading): void {
  let json: { system?: unknown };
  try {
    json = JSON.parse(fieldsOf(chunk).text(0, MOST_TABLE_BYTES)) ?? {};
  } catch {
    // The capture page then has no CPU.
    return;
  }
  const cpu = systemInfo.safeParse(json.system ?? json).data?.cpus.at(0);
  if (!cpu) return;
  const { name, numPhysicalCores: cores, numLogicalCores: threads, cpuTimeClockFreq: timestampHz } = cpu;
  profile.cpu = { name, cores, threads, timestampHz, memoryBytes: 0 };
}

function readGpu(chunk: Chunk, { profile }: Reading): void {
  const data = fieldsOf(chunk, 608);
  profile.gpu ??= {
    name: data.text(160, 256),
    arch: data.u16(104) ? `gfx${data.u16(104)}.${data.u16(106)}` : '',
    index: data.u32(112),
    deviceId: data.u32(48),
    engines: data.u32(64),
    cusPerEngine: data.u32(68),
    simdsPerCu: data.u32(72),
    wavesPerSimd: data.u32(76),
    memoryBytes: data.size(136),
    l2Bytes: data.u32(148),
    ldsBytes: data.u32(156),
    shaderHz: data.size(8),
    memoryHz: data.size(16),
    mostShaderHz: data.size(32),
    timestampHz: data.size(24),
  };
}

function readDerivedCounter(chunk: Chunk, { sampleTimes: times, derived }: Reading): void {
  const [index, componentCount, unit, nameBytes, descriptionBytes] = [4, 8, 12, 16, 20].map((at) => chunk.header.u32(at));
  const data = chunk.data();
  if (!times || data.length !== times.length + 4 * componentCount + nameBytes + descriptionBytes) return;
  const rest = data.read(times.length, 1 << 16);
  derived.push({
    index,
    components: rest.records(0, 4, componentCount).map((component) => component.u32(0)),
    curve: {
      name: rest.text(4 * componentCount, nameBytes),
      description: rest.text(4 * componentCount + nameBytes, descriptionBytes),
      unit: counterUnits[unit],
      isRaw: false,
      times,
      values: [{ bytes: data.part(0, times.length), width: 8 }],
    },
  });
}

/** In the order in which they are read, since some refer to others. */
const chunkReaders: Record<string, (chunk: Chunk, reading: Reading) => unknown> = {
  AsicInfo: readGpu,
  SystemInfo: readSystem,
  ApiInfo(chunk, { profile }) {
    const data = fieldsOf(chunk, 8);
    profile.api = { name: apis[data.u32(0)] ?? `API ${data.u32(0)}`, major: data.u16(4), minor: data.u16(6) };
  },
  ClockCalibration(chunk, { profile }) {
    const data = fieldsOf(chunk, 24);
    profile.calibration ??= { cpu: data.u64(8), gpu: data.u64(16) };
  },
  SqttData: ({ header, data }, { profile }) =>
    profile.streams.push({
      engine: header.u32(4),
      version: header.u32(8),
      detailedUnit: header.u32(20),
      bufferBytes: header.size(24),
      open: data,
    }),
  CodeObject(chunk, { profile }) {
    const code = CodeObject.from(chunk.data());
    if (code) profile.objects.push({ hash: chunk.header.u64(8), code });
  },
  COLoadEvent(chunk, { profile }) {
    for (const load of recordsOf(chunk, 40)) if (!load.u32(4)) profile.loads.push({ base: load.size(8), hash: load.u64(16) });
  },
  COCorrelation(chunk, { objectHashes }) {
    for (const one of recordsOf(chunk, 40)) objectHashes.set(one.u64(0), one.u64(16));
  },
  PsoCorrelation(chunk, { profile, objectHashes }) {
    for (const one of recordsOf(chunk, 96))
      profile.pipelines.set(one.u64(8), { hash: objectHashes.get(one.u64(16)) ?? one.u64(16), name: one.text(32, 64) });
  },
  QueueInfo(chunk, { profile }) {
    const data = fieldsOf(chunk, 32);
    profile.queues.set(data.u64(8), data.u8(24));
  },
  QueueEvent(chunk, { profile }) {
    for (const event of fieldsOf(chunk).records(0, 72, Infinity)) {
      const [queue, frame, cpu, begin, end] = [8, 24, 48, 56, 64].map((at) => event.u64(at));
      profile.queueEvents.push({ type: event.u32(16), queue, frame, cpu, begin, end });
    }
  },
  SpmSession: (chunk, reading) => (reading.sampleTimes ??= chunk.data().part(0, 8 * chunk.header.u32(12))),
  DerivedSpmCtr: readDerivedCounter,
  SpmCounterData: ({ header, data }, { profile, sampleTimes: times }) =>
    times && addRawCounter(profile, { block: header.u32(4), event: header.u32(12), width: header.u32(16), times, bytes: data() }),
};

/** The container that Radeon's newer tools share: chunks, and an index of them. Nothing if it holds no profile. */
export function readRdf(file: ByteRange, sink: Sink, files: OpenFiles, scratchFolder: string): Profile | undefined {
  const header = file.read(0, 32);
  const profile = newProfile(`RDF, version ${header.u32(8)}`);
  const indexAt = header.size(16);
  const indexBytes = header.size(24);
  const entries = file.read(indexAt, Math.min(indexBytes, ENTRY_BYTES * MOST_CHUNKS)).records(0, ENTRY_BYTES, Infinity);
  const remedy = 'Copy the file again, or record it again.';
  const isCut = header.length < 32 || indexAt + indexBytes > file.length;
  if (isCut) {
    const kept = entries.length
      ? `Only ${entries.length} of its chunks can be found.`
      : 'Without the index, no chunk can be found.';
    const cause = `The file ends at byte ${formatCount(file.length)}, before the end of its index at byte ${formatCount(indexAt + indexBytes)}. ${kept}`;
    sink.problem({ code: 'truncated-file', cause, remedy });
  } else if (indexBytes > ENTRY_BYTES * MOST_CHUNKS) {
    sink.problem(tooManyChunks);
  }

  let unpackedBytes = 0;
  const chunks = entries.map((entry, number): Chunk => {
    const id = entry.text(0, 16);
    const stored = file.part(entry.size(40), entry.size(48));
    profile.chunks.push({ name: id, version: String(entry.u32(20)), offset: stored.offset, length: stored.length });
    const data = (): ByteRange => {
      const damaged = (byte: number, why: string): void =>
        sink.problem({
          code: 'decode-failed',
          cause: `A ${id} chunk was read only up to byte ${formatCount(byte)}: ${why}.`,
          remedy,
        });
      if (stored.length < entry.size(48)) damaged(file.length, 'it is said to go on past the end of the file');
      if (!entry.u8(16)) return stored;
      const path = join(scratchFolder, `chunk-${number}`);
      const damage = unpackZstd(
        stored,
        path,
        (bytes) => bytes > entry.size(56) || expandsTooFar(file.length, unpackedBytes + bytes),
      );
      if (damage) damaged(damage.byte, damage.why);
      const unpacked = files.open(path);
      unpackedBytes += unpacked.length;
      return unpacked;
    };
    return { id, version: entry.u32(20), header: file.read(entry.size(24), Math.min(entry.size(32), 64)), data };
  });

  if (!chunks.some(({ id }) => id === 'SqttData')) {
    const held = listed([...new Set(chunks.map(({ id }) => id).filter((id) => /^\w+$/.test(id)))]);
    const cause = isCut
      ? 'No thread trace could be found in what is left of the file.'
      : `The file is in the container of Radeon’s tools, but is no profile: its index at byte ${formatCount(indexAt)} lists no thread trace${held && `, only ${held}`}.`;
    const other =
      'Memory traces (.rmv), ray tracing scenes (.rra) and crash dumps (.rgd) open in their own tools. Capture a profile to get an .rgp.';
    sink.problem({ code: 'unsupported-format', cause, remedy: isCut ? remedy : other });
    return undefined;
  }
  const reading: Reading = { profile, objectHashes: new Map(), derived: [] };
  for (const [id, read] of Object.entries(chunkReaders)) for (const chunk of chunks) if (chunk.id === id) read(chunk, reading);
  const owners = new Map(reading.derived.flatMap(({ components, curve }) => components.map((index) => [index, curve.name])));
  const derived = reading.derived.map(({ index, curve }) =>
    owners.has(index) ? { ...curve, name: `${owners.get(index)} · ${curve.name}`, isRaw: true } : curve,
  );
  if (derived.length < chunks.filter(({ id }) => id === 'DerivedSpmCtr').length)
    sink.problem({
      code: 'records-skipped',
      cause: 'Some derived counters are not laid out as expected, and are not shown.',
      remedy: 'Waves and hardware counters are not affected.',
    });
  return { ...profile, curves: [...derived, ...profile.curves] };
}
