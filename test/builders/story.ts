import { agents, call, kernel, type Records } from './rocprofCsv';

export const US = 1000;
export const MS = 1_000_000;

/** Builds the run of one process on a gfx942 of 304 compute units, an event at a time. */
export class Story {
  readonly records: Required<
    Pick<Records, 'agent_info' | 'kernel_trace' | 'hip_api_trace' | 'hsa_api_trace' | 'marker_api_trace' | 'memory_copy_trace'>
  >;
  private lastId = 0;

  constructor(arch = 'gfx942') {
    const agent_info = agents([arch, arch]).map((agent) => ({ ...agent, Cu_Count: 304 }));
    this.records = {
      agent_info,
      kernel_trace: [],
      hip_api_trace: [],
      hsa_api_trace: [],
      marker_api_trace: [],
      memory_copy_trace: [],
    };
  }

  /** Returns its correlation id. */
  call(name: string, from: number, to: number, thread = 70): number {
    const [list, domain] = name.startsWith('hsa')
      ? [this.records.hsa_api_trace, 'HSA_CORE_API']
      : [this.records.hip_api_trace, 'HIP_RUNTIME_API'];
    list.push(call(domain, name, from, to, ++this.lastId, { Thread_Id: thread }));
    return this.lastId;
  }

  /** Its grid fills the GPU unless `more` says otherwise. */
  kernel(name: string, from: number, to: number, launch = 0, more: object = {}): this {
    this.records.kernel_trace.push(
      kernel(name, from, to, { Correlation_Id: launch, Grid_Size_X: 1 << 22, Grid_Size_Y: 1, ...more }),
    );
    return this;
  }

  /** A kernel whose launch takes a microsecond. */
  launch(name: string, at: number, from: number, to: number, thread = 70): this {
    return this.kernel(name, from, to, this.call('hipLaunchKernel', at, at + US, thread), { Thread_Id: thread });
  }

  copy(from: number, to: number, bytes = 1 << 20, launch = 0): this {
    const places = { Direction: 'MEMORY_COPY_HOST_TO_DEVICE', Source_Agent_Id: 'Agent 0', Destination_Agent_Id: 'Agent 1' };
    this.records.memory_copy_trace.push({
      ...kernel('', from, to),
      Kind: 'MEMORY_COPY',
      ...places,
      Correlation_Id: launch,
      Bytes: bytes,
    });
    return this;
  }

  marker(name: string, from: number, to: number, thread = 70): this {
    this.records.marker_api_trace.push(call('MARKER_CORE_RANGE_API', name, from, to, ++this.lastId, { Thread_Id: thread }));
    return this;
  }

  /** Tells a part again and again, each time `periodNs` later. */
  repeat(count: number, periodNs: number, tell: (story: this, at: number, index: number) => void): this {
    for (let index = 0; index < count; index++) tell(this, index * periodNs, index);
    return this;
  }
}

/** Two steps. Each launches `forward` itself and `backward` from a second thread, and the GPU runs both only during the next. */
export function trainingStory(forwardNs = 30 * US): Story {
  return new Story().repeat(2, 100 * US, (story, at, index) => {
    story.marker(`step ${index + 1}`, at, at + 100 * US).marker('model', at + 5 * US, at + 20 * US);
    story.launch('forward_gemm', at + 10 * US, at + 110 * US, at + 110 * US + forwardNs);
    story.launch('backward', at + 50 * US, at + 150 * US, at + 200 * US, 71);
  });
}
