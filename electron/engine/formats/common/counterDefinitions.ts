import * as z from 'zod';
import type { CounterDefinition, CounterEntry } from '../../../../shared/counters/catalogue';
import { isCounterName } from '../../../../shared/counters/names';
import type { DefinitionsEvidence } from '../../store/evidence';
import type { Sink } from './sink';
import { lineFinder } from './wholeText';

/** No file of extras defines this many hardware events. */
const HARDWARE_COUNTERS_OF_A_ROCM = 40;
const INSTALLED_NAME = /^(counter_defs|config|sdk_config)\.ya?ml/i;

const description = z.string().nullish();
const body = z.union([
  z.object({ block: z.string(), event: z.coerce.number().nullable().catch(null) }),
  z.object({ expression: z.union([z.string(), z.number()]).transform(String) }),
]);
const listEntry = z.object({
  name: z.string(),
  description,
  definitions: z.array(z.object({ architectures: z.array(z.string()) }).and(body)),
});
const mapEntry = z.object({ description, architectures: z.record(z.string(), z.object({ description }).and(body)) });

function bodyOf(definition: CounterDefinition): CounterDefinition {
  return 'block' in definition ? { block: definition.block, event: definition.event } : { expression: definition.expression };
}

function fromList(item: unknown): Omit<CounterEntry, 'line'> | undefined {
  const { data } = listEntry.safeParse(item);
  return (
    data && {
      name: data.name,
      description: data.description ?? undefined,
      definitions: data.definitions.map((one) => [one.architectures, bodyOf(one)]),
    }
  );
}

function fromMap(name: string, item: unknown): Omit<CounterEntry, 'line'> | undefined {
  const { data } = mapEntry.safeParse(item);
  const variants = Object.entries(data?.architectures ?? {});
  const text = data?.description ?? variants.find(([, one]) => one.description)?.[1].description ?? undefined;
  return (
    data && {
      name,
      description: text,
      definitions: variants.map(([archs, one]) => [archs.split('/').map((arch) => arch.trim()), bodyOf(one)]),
    }
  );
}

/** Both schemas call themselves version 1, so only the root key tells them apart. */
export function yamlDefinitions(
  document: Record<string, unknown>,
  text: string,
  fileName: string,
  sink: Pick<Sink, 'problem'>,
): DefinitionsEvidence {
  const lineAt = lineFinder(text);
  const lines = new Map(
    Array.from(text.matchAll(/^(?:[ \t-]*name:[ \t]*["']?([\w[\]]+)|["']?([\w[\]]+)["']?:)/gm), (match) => [
      match[1] ?? match[2],
      lineAt(match.index),
    ]),
  );
  const list = z.object({ counters: z.array(z.unknown()) }).safeParse(document['rocprofiler-sdk']).data?.counters;
  const found = list
    ? list.map((item) => [String((item as { name?: unknown } | null)?.name), fromList(item)] as const)
    : Object.entries(document)
        .filter(([name]) => name !== 'schema-version')
        .map(([name, item]) => [name, fromMap(name, item)] as const);

  const entries = found.flatMap(([name, entry]): CounterEntry[] => {
    if (entry && isCounterName(name)) return [{ ...entry, line: lines.get(name) }];
    const remedy = 'Give it a plain name and, for each architecture, either a block and an event or an expression.';
    sink.problem({
      code: 'bad-row',
      line: lines.get(name),
      cause: 'A counter’s definition is incomplete, so it was left out.',
      remedy,
    });
    return [];
  });
  const hardwareCount = entries.filter(({ definitions }) => definitions.some(([, one]) => 'block' in one)).length;
  return {
    type: 'definitions',
    schema: list ? 'list' : 'map',
    complete: INSTALLED_NAME.test(fileName) || hardwareCount >= HARDWARE_COUNTERS_OF_A_ROCM,
    entries,
    gpus: [],
  };
}
