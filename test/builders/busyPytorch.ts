// The busy run as PyTorch's profiler saves it, with stacks, shapes, memory and flows.
import { busyKernels, busyLaunches, LAUNCHES_IN_A_STEP, type BusyLaunch } from './busyRun';

/** Seven Python frames, three operators, an allocation, a call and its kernel. */
export const PYTORCH_EVENTS_IN_A_LAUNCH = 13;

/** The profiler's own spacing, and two of scripts that have loaded and saved a trace. */
export const layouts: Record<string, (record: string) => string> = {
  kineto: (record) => `\n  ${record}`,
  indented: (record) => `\n${JSON.stringify(JSON.parse(record), null, 2)}`.replaceAll('\n', '\n    '),
  line: (record) => ` ${record.replaceAll(/\n */g, ' ')}`,
};

const HOST = '"pid": 5100, "tid": 5100';
const micros = (ns: number): string => `${Math.floor(ns / 1000)}.${String(ns % 1000).padStart(3, '0')}`;
const time = (ns: number): string => micros(2_900_000_000_000_000 + ns);

function span(category: string, name: string, place: string, from: number, length: number, args: string): string {
  const head = `"ph": "X", "cat": "${category}", "name": "${name}", ${place}`;
  return `{\n    ${head},\n    "ts": ${time(from)}, "dur": ${micros(length)},\n    "args": {\n      ${args}\n    }\n  }`;
}

function* operators({ id, at, size, kernelId }: BusyLaunch): Generator<string> {
  for (let depth = 0; depth < 3; depth++) {
    const width = 256 * (1 + ((kernelId + depth) % 12));
    const inputs =
      `"Concrete Inputs": ["", "", "${depth}"], "Input type": ["c10::BFloat16", "c10::BFloat16", "Scalar"], ` +
      `"Input Strides": [[${size * width}, ${width}, 1], [${width}, 1], []], "Input Dims": [[16, ${size}, ${width}], [${1024 << (kernelId % 5)}, ${width}], []]`;
    const args = `"External id": ${3 * id + depth},"Record function id": 0, "Sequence number": ${id}, "Fwd thread id": 0, ${inputs}, "Ev Idx": ${3 * id + depth}`;
    yield span('cpu_op', `aten::operator_${kernelId % 20}_${depth}`, HOST, at + 4000 + 500 * depth, 12_000 - 1000 * depth, args);
  }
}

function* frames({ id, at, kernelId }: BusyLaunch): Generator<string> {
  for (let depth = 0; depth < 7; depth++) {
    const name = `busy/layers/block_${(kernelId + depth) % 40}.py(${30 + 17 * depth}): forward`;
    const args = `"Python parent id": ${7 * id + depth - 1}, "Python id": ${7 * id + depth}, "Python thread": 0, "Ev Idx": ${7 * id + depth}`;
    yield span('python_function', name, HOST, at + 300 * depth, 20_000 - 600 * depth - (id % 200), args);
  }
}

function* allocation({ id, at, size, kernelId }: BusyLaunch): Generator<string> {
  const bytes = size * 8192 * (1 + (kernelId % 12));
  const args = `"Total Reserved": 9428795392, "Total Allocated": ${4e9 + (id % 977) * bytes}, "Bytes": ${id % 2 ? bytes : -bytes}, "Addr": ${139e12 + 512 * id}, "Device Id": 0, "Device Type": 1, "Ev Idx": ${id}`;
  yield `{\n    "ph": "i", "cat": "cpu_instant_event", "s": "t", "name": "[memory]",\n    ${HOST},\n    "ts": ${time(at + 6000)},\n    "args": {\n      ${args}\n    }\n  }`;
}

function* launch({ id, at, gpu, size, kernelId, kernel }: BusyLaunch): Generator<string> {
  const device = `"pid": ${2 + gpu}, "tid": 0`;
  const ids = `"External id": ${3 * id + 2}, "correlation": ${id}`;
  const shape = `"grid": [${size * (1 + (kernelId % 12))}, 1, 1], "block": [256, 1, 1], "shared memory": ${4096 * (kernelId % 5)}`;
  const flow = (phase: string, place: string, ns: number): string =>
    `{\n    "ph": "${phase}", "id": ${id}, ${place}, "ts": ${time(ns)},\n    "cat": "ac2g", "name": "ac2g"\n  }`;
  const call = `${ids}, "cid": 107, "kernel": "${busyKernels[kernelId]}", ${shape}`;
  yield span('cuda_runtime', 'hipLaunchKernel', HOST, at + 7000, 3000 + (id % 900), call);
  yield flow('s', HOST, at + 7000);
  const dispatch = `${ids}, "device": ${2 + gpu}, "stream": 0, "kind": "Dispatch Kernel", ${shape}`;
  yield span('kernel', busyKernels[kernelId], device, kernel[0], kernel[1] - kernel[0], dispatch);
  yield flow('f', device, kernel[0]);
}

export function* busyPytorch(count: number, layout = 'kineto'): Generator<string> {
  const gpu = { name: 'Test GPU', computeMajor: 9, computeMinor: 4, warpSize: 64, numSms: 304 };
  const first = span('user_annotation', 'train', HOST, 0, 25_000 * count, `"steps": ${Math.ceil(count / LAUNCHES_IN_A_STEP)}`);
  yield `{\n  "schemaVersion": 1,\n  "deviceProperties": [${JSON.stringify(gpu)}],\n  "traceEvents": [${layouts[layout](first)}`;
  for (const section of [operators, allocation, frames, launch])
    for (const one of busyLaunches(count)) for (const record of section(one)) yield `,${layouts[layout](record)}`;
  yield '\n  ]\n}';
}
