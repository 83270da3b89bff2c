import { Remembered } from '../common/intervals';
import { numberOf, objectOf, type Json } from '../common/json';
import { allocationTrack } from '../common/rocprofTracks';
import { NO_ID, type Sink } from '../common/sink';
import { TracedProcess } from './tracedProcess';

const GPU_DEVICE_TYPE = 1;
const HIP_DEVICE_TYPE = 6;

export function isAllocation({ name, args }: Json): boolean {
  return name === '[memory]' && 'Total Allocated' in objectOf(args);
}

/** The allocations and frees of PyTorch's allocator on one device. */
export class Allocations {
  private readonly sink: Sink;
  private readonly track: number;
  private readonly device: string;
  private readonly curve: number | undefined;
  private readonly fields = new Remembered<number>();
  private readonly names: number[] = [];

  constructor(sink: Sink, process: TracedProcess, args: Json) {
    const device = numberOf(args['Device Id']) ?? 0;
    const isOnGpu = args['Device Type'] === GPU_DEVICE_TYPE || args['Device Type'] === HIP_DEVICE_TYPE;
    this.sink = sink;
    this.track = sink.track(allocationTrack(process.id));
    this.device = isOnGpu ? `GPU ${device}` : 'CPU';
    this.curve = isOnGpu ? process.memoryCurve(device) : undefined;
  }

  /** The bytes of a free are negative. */
  write(time: number, bytes: number, totalBytes: number): void {
    const { sink } = this;
    const size = Math.abs(bytes) || 0;
    const fields = this.fields.get(size, () => sink.fields({ bytes: size, arguments: [['Device', this.device]] }));
    const name = (this.names[bytes < 0 ? 1 : 0] ??= sink.name(bytes < 0 ? 'FREE' : 'ALLOCATE'));
    sink.event(this.track, name, time, 0, NO_ID, NO_ID, NO_ID, fields);
    if (this.curve !== undefined) sink.curves.sample(this.curve, time, totalBytes);
  }
}
