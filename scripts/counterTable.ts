// Writes assets/counters.json from a file of counter facts: tsx scripts/counterTable.ts FACTS.json
import { readFileSync, writeFileSync } from 'node:fs';
import { groups } from 'd3-array';
import type { CounterDefinition } from '../shared/contract/counters';

interface Facts {
  source: { repo: string; commit: string; date: string; path: string; licence: string };
  counters: { name: string; architectures: Record<string, CounterDefinition> }[];
}

const { source, counters } = JSON.parse(readFileSync(process.argv[2], 'utf8')) as Facts;
const lines = counters.map(({ name, architectures }) => {
  const alike = groups(Object.entries(architectures), ([, definition]) => JSON.stringify(definition));
  return `${JSON.stringify(name)}:${JSON.stringify(alike.map(([, members]) => [members.map(([arch]) => arch), members[0][1]]))}`;
});
const version = `rocprofiler-sdk ${source.date}`;
const credit = `Names, blocks, events and formulas from ${source.repo} at ${source.commit}, ${source.path} (${source.licence})`;
writeFileSync(
  'assets/counters.json',
  `{"version":${JSON.stringify(version)},"credit":${JSON.stringify(credit)},"counters":{\n${lines.join(',\n')}\n}}\n`,
);
