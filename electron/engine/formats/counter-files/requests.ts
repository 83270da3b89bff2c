import * as z from 'zod';
import { isCounterName } from '../../../../shared/counters/names';
import type { PassRecord } from '../../store/evidence';
import type { Sink } from '../common/sink';
import { lineFinder } from '../common/wholeText';

function namesIn(words: string[], line: number, sink: Sink): string[] {
  const names = words.flatMap((word) => word.split(/[\s,;]+/)).filter(Boolean);
  const wrong = names.filter((name) => !isCounterName(name.replace(/:device=\d+$/, '')));
  if (wrong.length)
    sink.problem({
      code: 'bad-row',
      line,
      count: wrong.length,
      cause: 'A word in a list of counters is no counter name, so it was left out.',
      remedy: 'Separate names by spaces or commas.',
    });
  return [...new Set(names.filter((name) => !wrong.includes(name)))];
}

/** Each `pmc:` line is a pass. */
export function textRequests(text: string, sink: Sink): PassRecord[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(/#.*/, ''));
  const filtered = lines.some((line) => /^\s*(range|gpu|kernel)\s*:\s*\S/i.test(line));
  return lines.flatMap((line, index) => {
    const list = /^\s*pmc\s*:(.*)/i.exec(line)?.[1];
    return list === undefined ? [] : [{ line: index + 1, counters: namesIn([list], index + 1, sink), filtered }];
  });
}

const nameList = z.union([z.string().transform((name) => [name]), z.array(z.string())]);
const job = z.looseObject({ pmc: nameList.nullish(), pmc_groups: z.array(nameList).nullish() });

/** Each job is a pass, even if it rotates through groups. */
export function jobRequests(jobs: unknown[], text: string, sink: Sink): PassRecord[] {
  const lineAt = lineFinder(text);
  const lines = Array.from(text.matchAll(/^[^#\n]*?\bpmc(_groups)?["']?\s*:/gm), ({ index }) => lineAt(index));
  return jobs.map((entry): PassRecord => {
    const { data } = job.safeParse(entry);
    const asks = !data || 'pmc' in data || 'pmc_groups' in data;
    const line = (asks ? lines.shift() : undefined) ?? 1;
    if (!data)
      sink.problem({
        code: 'bad-row',
        line,
        cause: 'A job’s counters are not a list of names, so they were left out.',
        remedy: 'Write them as pmc: [A, B].',
      });
    const filtered = ['kernel_include_regex', 'kernel_exclude_regex', 'kernel_iteration_range', 'pmc_groups'].some(
      (key) => data?.[key],
    );
    return { line, counters: namesIn([...(data?.pmc ?? []), ...(data?.pmc_groups ?? []).flat()], line, sink), filtered };
  });
}
