// The events of other tracers, put the way in which PyTorch writes them.
import { objectOf, textOf, type Json } from '../common/json';
import { isRpdOverhead, kindOfCall, operationTrack } from '../common/legacyTracks';

/** What the file's metadata calls an event's process and thread. */
export interface Names {
  process: string;
  thread: string;
}

const COPY_NAME = /^(MEMORY_COPY_|hipMemcpy|Memcpy [HDP]to[HDP]|Copy(Host|Device)To(Host|Device))/;
const FILL_NAME = /^(hipMemset|Memset \()/;

function sizesIn(details: string, name: string): number[] | undefined {
  return new RegExp(String.raw`\b${name}:(\d+),(\d+),(\d+)`).exec(details)?.slice(1).map(Number);
}

function fromJax(event: Json, { process, thread }: Names): Json | undefined {
  const device = /^\/device:GPU:(\d+)/.exec(process)?.[1];
  if (device === undefined && !process.startsWith('/host:CPU')) return undefined;
  const { correlation_id: correlation, kernel_details: details, ...rest } = objectOf(event.args);
  const args = { ...rest, correlation, grid: sizesIn(textOf(details), 'grid'), block: sizesIn(textOf(details), 'block') };
  if (device === undefined) return { ...event, args, cat: correlation === undefined ? 'cpu_op' : 'cuda_runtime' };
  // The other lines of a device are derived from its streams, and repeat their time.
  if (!thread.startsWith('Stream')) return { ...event, args, device, cat: 'gpu_user_annotation' };
  const cat = 'memcpy_details' in rest ? 'gpu_memcpy' : 'memset_details' in rest ? 'gpu_memset' : 'kernel';
  return { ...event, args, device, cat };
}

function categoryOfOperation(operation: string): string {
  const { kind, role } = operationTrack(0, operation, undefined, undefined);
  if (!operation || (kind === 'other' && !role)) return 'gpu_user_annotation';
  return kind === 'kernel' ? 'kernel' : kind === 'copy' ? 'gpu_memcpy' : 'gpu_memset';
}

/** As rocmProfileData's `rpd2tracing.py` writes it. A span without a description, such as a graph's, only covers work. */
function fromRpd(event: Json, { process, thread }: Names): Json | undefined {
  if (event.cat !== undefined) return undefined;
  if (/^GPU\d+$/.test(process)) return { ...event, cat: categoryOfOperation(textOf(objectOf(event.args).desc)) };
  if (!/^Hip \d+$/.test(thread)) return undefined;
  if (isRpdOverhead(textOf(event.name))) return { ...event, cat: 'overhead' };
  return { ...event, cat: kindOfCall(textOf(event.name)) === 'hip' ? 'cuda_runtime' : 'cpu_op' };
}

/** Some versions of PyTorch, and ONNX Runtime, file copies and fills as kernels. */
function fromKernelCategory(event: Json): Json | undefined {
  if (event.cat !== 'kernel' && event.cat !== 'Kernel') return undefined;
  const name = textOf(event.name);
  if (COPY_NAME.test(name)) return { ...event, cat: 'gpu_memcpy' };
  return FILL_NAME.test(name) ? { ...event, cat: 'gpu_memset' } : event;
}

/** It gains `device` where its `pid` is not the number of its GPU. */
export function asPytorch(event: Json, names: Names): Json {
  return fromKernelCategory(event) ?? fromJax(event, names) ?? fromRpd(event, names) ?? event;
}
