import { groups, sum } from 'd3-array';
import { formatBytes, formatCount, formatValue, listed, plural } from '../../../../shared/base/text';
import { withValue, type FactSection, type RecordedFact } from '../../../../shared/model/facts';
import { hex } from '../../codecs/binary';
import type { Clock } from '../common/waves/clock';
import type { Profile } from './profile';

type Fact = [label: string, value: string | number | undefined, role?: RecordedFact[2]];

const megahertz = (hz: number | undefined): string | undefined => (hz ? `${formatValue(hz / 1e6)} MHz` : undefined);
const bytes = (count: number | undefined): string | undefined => (count ? formatBytes(count) : undefined);

function section(title: string, facts: Fact[], role?: FactSection['role']): FactSection {
  const known = facts.filter(([, value]) => value);
  return { title, role, facts: known.map(([label, value, factRole]) => withValue([label, '', factRole], String(value))) };
}

function meanHz(clocks: Clock[]): number {
  const passed = (values: number[]): number => values[values.length - 1] - values[0];
  return (1e9 * sum(clocks, ({ cycles }) => passed(cycles))) / sum(clocks, ({ times }) => passed(times));
}

/** `measured` are the clocks that come from the streams' own samples. */
export function factsOf({ container, wallMs, gpu, cpu, api, chunks, objects }: Profile, measured: Clock[]): FactSection[] {
  const sections = [
    section('GPU', [
      ['Name', gpu?.name],
      ['Architecture', gpu?.arch],
      ['Device id', gpu?.deviceId && hex(gpu.deviceId)],
      ['Shader engines', gpu?.engines],
      ['CUs in each', gpu?.cusPerEngine],
      ['Wave slots in each', gpu && gpu.cusPerEngine * gpu.simdsPerCu * gpu.wavesPerSimd],
      ['Memory', bytes(gpu?.memoryBytes)],
      ['L2', bytes(gpu?.l2Bytes)],
      ['LDS of a CU', bytes(gpu?.ldsBytes)],
    ]),
    section('Clocks', [
      ['Shader, mean as it ran', megahertz(meanHz(measured))],
      ['Shader, as stated', megahertz(gpu?.shaderHz)],
      ['Memory, as stated', megahertz(gpu?.memoryHz)],
      ['GPU timestamps', megahertz(gpu?.timestampHz)],
      ['CPU timestamps', megahertz(cpu?.timestampHz)],
    ]),
    section('CPU', [
      ['Name', cpu?.name],
      ['Cores', cpu?.cores],
      ['Threads', cpu?.threads],
      ['Memory', bytes(cpu?.memoryBytes)],
    ]),
    section(
      'Recording',
      [
        ['API', api && (api.major ? `${api.name} ${api.major}.${api.minor}` : api.name), 'runtime'],
        ['Taken', wallMs && `${new Date(wallMs).toISOString().slice(0, -5).replace('T', ' ')}, local time`],
        ['Container', container],
        ['Code objects', objects.length],
      ],
      'recording',
    ),
    section(
      'Chunks',
      groups(chunks, ({ name }) => name)
        .slice(0, 64)
        .map(([name, same]) => [
          name,
          `${plural(same.length, 'chunk')} of version ${listed([...new Set(same.map(({ version }) => version))])}, ` +
            `${formatBytes(sum(same, ({ length }) => length))}, from byte ${formatCount(same[0].offset)}`,
        ]),
      'layout',
    ),
  ];
  return sections.filter(({ facts }) => facts.length);
}
