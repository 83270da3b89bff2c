// Writes assets/counters.json from a file of counter facts: tsx scripts/counterTable.ts FACTS.json ROCM_VERSION
import { readFileSync, writeFileSync } from 'node:fs';
import { groups } from 'd3-array';
import type { CounterDefinition } from '../shared/counters/catalogue';

type Counters = { name: string; architectures: Record<string, CounterDefinition> }[];

interface Facts {
  source: { repo: string; commit: string; date: string; path: string; licence: string };
  counters: Counters;
  rocprofComputeOverlay: { counters: Counters };
}

const { source, counters, rocprofComputeOverlay } = JSON.parse(readFileSync(process.argv[2], 'utf8')) as Facts;
const linesOf = (list: Counters): string[] =>
  list.map(({ name, architectures }) => {
    const alike = groups(Object.entries(architectures), ([, definition]) => JSON.stringify(definition));
    return `${JSON.stringify(name)}:${JSON.stringify(alike.map(([, members]) => [members.map(([arch]) => arch), members[0][1]]))}`;
  });
const version = `ROCm ${process.argv[3]} (rocprofiler-sdk of ${source.date})`;
const credit = `Names, blocks, events and formulas from ${source.repo} at ${source.commit}, ${source.path} (${source.licence})`;
writeFileSync(
  'assets/counters.json',
  `{"version":${JSON.stringify(version)},"credit":${JSON.stringify(credit)},"counters":{\n${linesOf(counters).join(',\n')}\n},"extras":{\n${linesOf(rocprofComputeOverlay.counters).join(',\n')}\n}}\n`,
);
