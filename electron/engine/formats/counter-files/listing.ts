import { ANY_ARCH, type CounterDefinition, type CounterEntry } from '../../../../shared/counters/catalogue';
import { isCounterName } from '../../../../shared/counters/names';
import type { DefinitionsEvidence, NamedGpu } from '../../store/evidence';

export const LISTING = /^(Counter_Name\s*:|gpu-agent:?\s*\d+|PMC\s*:\s*$)/m;

interface Block {
  name: string;
  line: number;
  arch: string;
  fields: Map<string, string>;
}

function definitionOf({ fields }: Block): CounterDefinition | undefined {
  const block = fields.get('Block');
  const expression = fields.get('Expression');
  // An entry with neither is a property of the agent, not a counter.
  return expression ? { expression } : block === undefined ? undefined : { block, event: null };
}

/** The output of `--list-avail` and `--list-metrics`. Before ROCm 7 it names no architecture, and is taken for that of the capture. */
export function listingDefinitions(text: string): DefinitionsEvidence {
  const gpus = new Map<number, NamedGpu>();
  const blocks: Block[] = [];
  let gpu = 0;
  let arch = ANY_ARCH;
  let inNameRows = false;
  for (const [index, row] of text.split(/\r\n?|\n/).entries()) {
    const [, key, value = ''] = /^([\w-]+)\s*:\s*(.*?)\s*$/.exec(row) ?? [];
    const begin = (name: string, fields: [string, string][] = []): void =>
      void (isCounterName(name) && blocks.push({ name, line: index + 1, arch, fields: new Map(fields) }));
    if (key === undefined) {
      if (inNameRows) for (const name of row.trim().split(/\s+/)) begin(name, [['Block', '']]);
      continue;
    }
    inNameRows = key === 'PMC';
    if (key === 'GPU') gpu = Number(value) || 0;
    else if (key === 'Name' && /^gfx\w+$/.test(value)) gpus.set(gpu, { nodeId: gpu, arch: (arch = value) });
    else if (key === 'Counter_Name' || key === 'Name' || /^gpu-agent\d+$/.test(key)) begin(value);
    else blocks.at(-1)?.fields.set(key, value);
  }

  const entries = new Map<string, CounterEntry>();
  for (const block of blocks) {
    const definition = definitionOf(block);
    if (!definition) continue;
    const entry = entries.get(block.name) ?? {
      name: block.name,
      line: block.line,
      description: block.fields.get('Description'),
      definitions: [],
    };
    if (!entry.definitions.some(([[known]]) => known === block.arch)) entry.definitions.push([[block.arch], definition]);
    entries.set(block.name, entry);
  }
  return {
    type: 'definitions',
    schema: 'listing',
    complete: !/^\s*\.\.\.\s*$/m.test(text),
    entries: [...entries.values()],
    gpus: [...gpus.values()],
  };
}
