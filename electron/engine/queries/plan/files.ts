import { dump } from 'js-yaml';
import type { CounterDefinition } from '../../../../shared/contract/counters';
import type { PlanQuery } from '../../../../shared/contract/plan';

export function inputText(passes: string[][], format: PlanQuery['format']): string {
  return format === 'yaml'
    ? dump({ jobs: passes.map((pmc) => ({ pmc })) }, { lineWidth: -1 })
    : passes.map((names) => `pmc: ${names.join(' ')}\n`).join('');
}

/** rocprofv3 appends these to its own definitions, so they must be in the schema of its ROCm. Its loader needs a description. */
export function extraText(definitions: Map<string, CounterDefinition>, arch: string, schema: PlanQuery['schema']): string {
  const description = 'Written by Tracelane';
  const document =
    schema === 'map'
      ? Object.fromEntries(
          [...definitions].map(([name, definition]) => [name, { architectures: { [arch]: definition }, description }]),
        )
      : {
          'rocprofiler-sdk': {
            'counters-schema-version': 1,
            counters: [...definitions].map(([name, definition]) => ({
              name,
              description,
              properties: [],
              definitions: [{ architectures: [arch], ...definition }],
            })),
          },
        };
  return dump(document, { lineWidth: -1 });
}
