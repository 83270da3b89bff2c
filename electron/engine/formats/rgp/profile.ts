import { formatCount } from '../../../../shared/base/text';
import type { Problem } from '../../../../shared/model/diagnostics';
import type { ByteRange } from '../../codecs/binary';
import type { CodeObject } from '../../codecs/elf';

/** What both containers come down to. A figure that a file lacks is 0. */
export interface Profile {
  container: string;
  wallMs?: number;
  gpu?: Gpu;
  api?: { name: string; major: number; minor: number };
  cpu?: { name: string; cores: number; threads: number; memoryBytes: number; timestampHz: number };
  calibration?: { cpu: bigint; gpu: bigint };
  streams: Stream[];
  queues: Map<number | bigint, number>;
  queueEvents: QueueEvent[];
  objects: { hash?: bigint; code: CodeObject }[];
  loads: { hash: bigint; base: number }[];
  /** By the API's hash. */
  pipelines: Map<bigint, { hash: bigint; name: string }>;
  curves: SampledCounter[];
  chunks: { name: string; version: string; offset: number; length: number }[];
}

export interface Gpu {
  name: string;
  arch: string;
  index: number;
  deviceId: number;
  engines: number;
  cusPerEngine: number;
  simdsPerCu: number;
  wavesPerSimd: number;
  memoryBytes: number;
  l2Bytes: number;
  ldsBytes: number;
  shaderHz: number;
  memoryHz: number;
  mostShaderHz: number;
  timestampHz: number;
}

export interface Stream {
  engine: number;
  /** The container's number for the token format. */
  version: number;
  detailedUnit?: number;
  bufferBytes?: number;
  /** Opened only when its turn has come, since it may have to be unpacked. */
  open(): ByteRange;
}

export interface QueueEvent {
  type: number;
  queue: number | bigint;
  frame: bigint;
  cpu: bigint;
  begin: bigint;
  end: bigint;
}

export interface SampledCounter {
  name: string;
  description?: string;
  unit?: string;
  /** A part of a derived counter, or a hardware event that has only a number. */
  isRaw: boolean;
  /** Values of the GPU's timestamp counter, 8 bytes each. */
  times: ByteRange;
  /** One for each instance of its block; they are summed. Doubles if `width` is 8. */
  values: { bytes: ByteRange; width: number }[];
}

export const counterUnits: Partial<Record<number, string>> = { 1: '%', 2: 'cycles', 4: 'B' };

/** No table of records, names or text in a profile comes near this. */
export const MOST_TABLE_BYTES: number = 64 << 20;

export function newProfile(container: string): Profile {
  return {
    container,
    streams: [],
    queues: new Map(),
    queueEvents: [],
    objects: [],
    loads: [],
    pipelines: new Map(),
    curves: [],
    chunks: [],
  };
}

const blocks = (
  'CPF IA VGT PA SC SPI SQ SX TA TD TCP TCC TCA DB CB GDS SRBM GRBM GRBMSE RLC DMA MC CPG CPC WD TCS ATC ATCL2 MCVML2 EA RPB RMI UMCCH ' +
  'GE GL1A GL1C GL1CG GL2A GL2C CHA CHC CHCG GUS GCR PH UTCL1 GEDIST GESE DFMALL SQWGP PC GL1XA GL1XC WGS EACPWD EASE RLCUSER'
).split(' ');

/** The file names no hardware event, so each goes by its block and number. */
export function addRawCounter(
  { curves }: Profile,
  { block, event, times, ...values }: { block: number; event: number; times: ByteRange; bytes: ByteRange; width: number },
): void {
  if (values.width !== 2 && values.width !== 4) return;
  const name = `${blocks[block] ?? `block ${block}`} event ${event}`;
  const same = curves.findLast((curve) => curve.name === name);
  if (same) same.values.push(values);
  else curves.push({ name, description: 'Summed over the instances of its block.', isRaw: true, times, values: [values] });
}

export const MOST_CHUNKS = 200_000;
export const MOST_COUNTERS = 8192;

export const tooManyChunks: Problem = {
  code: 'limit-exceeded',
  cause: `The file has more than the limit of ${formatCount(MOST_CHUNKS)} chunks, and the rest were not read.`,
  remedy: 'Record a shorter stretch.',
};
