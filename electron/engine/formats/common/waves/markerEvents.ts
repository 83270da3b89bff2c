import { bits } from '../../../codecs/binary';
import type { Marker } from '../../../codecs/sqtt/markers';
import { UNENDED, waveName } from '../../../store/waveTrace';
import { timeAt, type Clock } from './clock';
import type { WaveTracks } from './waveTracks';

const words = (text: string, first = 0): [number, string][] => text.split(' ').map((name, index) => [first + index, name]);

// The two lists hold for Vulkan only. Other APIs' commands are shown by number.
const vulkanCommands = new Map([
  ...words(
    'Draw DrawIndexed DrawIndirect DrawIndexedIndirect DrawIndirectCountAMD DrawIndexedIndirectCountAMD Dispatch DispatchIndirect ' +
      'CopyBuffer CopyImage BlitImage CopyBufferToImage CopyImageToBuffer UpdateBuffer FillBuffer ClearColorImage ' +
      'ClearDepthStencilImage ClearAttachments ResolveImage WaitEvents PipelineBarrier ResetQueryPool CopyQueryPoolResults ' +
      'RenderPassColorClear RenderPassDepthClear RenderPassResolve Internal DrawIndirectCount DrawIndexedIndirectCount',
  ),
  ...words('TraceRays TraceRaysIndirect BuildAccelerationStructures BuildAccelerationStructuresIndirect', 30),
  ...words('CopyAccelerationStructure CopyAccelerationStructure CopyAccelerationStructure', 34),
  ...words('DrawMeshTasks DrawMeshTasks DrawMeshTasks', 41),
]);
const vulkanCalls = new Map([
  ...words('BindPipeline BindDescriptorSets BindIndexBuffer BindVertexBuffers Draw DrawIndexed'),
  ...words('Dispatch DispatchIndirect', 10),
  ...words('PipelineBarrier', 24),
  ...words('PushConstants', 30),
]);

const barrierReasons: Partial<Record<number, string>> = { 1: 'pipeline barrier', 2: 'render pass barrier', 3: 'wait for events' };
const barrierEffects: [word: 0 | 1, bit: number, effect: string][] = [
  [0, 27, 'waits for the end of the pipe'],
  [0, 28, 'waits for vertex shaders'],
  [0, 29, 'waits for pixel shaders'],
  [0, 30, 'waits for compute shaders'],
  [0, 31, 'stalls the prefetcher'],
  [1, 0, 'waits for DMA'],
  [1, 1, 'invalidates the vector cache'],
  [1, 2, 'invalidates the instruction cache'],
  [1, 3, 'invalidates the scalar cache'],
  [1, 4, 'flushes L2'],
  [1, 5, 'invalidates L2'],
  [1, 6, 'flushes the colour cache'],
  [1, 7, 'invalidates the colour cache'],
  [1, 8, 'flushes the depth cache'],
  [1, 9, 'invalidates the depth cache'],
  [1, 26, 'invalidates GL1'],
];

function describe(marker: Marker, isVulkan: boolean): { track: string; name: string; note?: string } | undefined {
  switch (marker.type) {
    case 'label':
      return { track: 'labels', name: marker.text };
    case 'buffer':
      return { track: 'command buffers', name: `command buffer ${marker.number}` };
    case 'call':
      return { track: 'API calls', name: (isVulkan && vulkanCalls.get(marker.number)) || `call ${marker.number}` };
    case 'present':
      return { track: 'draws and commands', name: 'Present' };
    case 'command': {
      const name = (isVulkan && vulkanCommands.get(marker.number)) || `command ${marker.number}`;
      const note = 'This is when the command processor passed it. The capture does not say how long its work took.';
      // One that launched compute work is there as its dispatch.
      return marker.isLaunched ? undefined : { track: 'draws and commands', name, note };
    }
    case 'barrier': {
      const effects = barrierEffects.filter(([word, bit]) => bits(marker.effects[word], bit, bit)).map(([, , effect]) => effect);
      const isInternal = marker.reason >>> 31 === 1 && marker.reason !== 0xffffffff;
      const name = isInternal ? 'driver’s barrier' : (barrierReasons[marker.reason] ?? 'barrier');
      return { track: 'barriers', name, note: effects.length ? `It ${effects.join(', ')}.` : undefined };
    }
  }
}

/** Every engine's stream repeats the markers, so they are taken from one. */
export async function writeMarkers(
  tracks: WaveTracks,
  { markers, clock, lastCycle }: { markers: Marker[]; clock: Clock; lastCycle: number },
  isVulkan: boolean,
): Promise<void> {
  for (const marker of markers) {
    const described = describe(marker, isVulkan);
    // The driver stops the trace from a command buffer of its own, long after the program's work.
    const stopsTrace = marker.type === 'buffer' && marker === markers.at(-1) && Number.isNaN(marker.end);
    if (!described || stopsTrace) continue;
    const { track, name, note } = described;
    const start = timeAt(clock, marker.cycle);
    const isUnended = Number.isNaN(marker.end);
    tracks.add(
      tracks.track(marker.type === 'label' ? 'marker' : 'other', track),
      waveName(name, isUnended ? UNENDED : 0),
      start,
      timeAt(clock, isUnended ? lastCycle : marker.end) - start,
      note ? tracks.sink.fields({ note }) : undefined,
    );
    await tracks.sink.drain();
  }
}
