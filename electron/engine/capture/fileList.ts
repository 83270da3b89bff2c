import { group, groups } from 'd3-array';
import { listed } from '../../../shared/base/text';
import type { FileInfo } from '../../../shared/contract/capture';
import type { SourceFile } from '../formats/common/sourceFile';
import { isRecognised } from '../sources/outcome';
import { isArchiveName } from '../sources/unpacked';
import type { Reading } from './fileProblems';

function whyNotRead({ path, passedOver }: SourceFile): string {
  const why =
    passedOver ??
    (isArchiveName(path) ? 'an archive, which opens when it is dropped by itself' : 'in no format that Tracelane knows');
  return `not read: ${why}`;
}

/** Says of each file what it is, and whether it was used. */
export function listFiles({ outcomes, processes, repeats, copies, statistics, nameOf }: Reading): FileInfo[] {
  const originals = new Map(copies.flatMap(({ file, of, isLeftOut }) => (isLeftOut ? [[file.segment, of.name]] : [])));
  const inUse = new Set(
    processes.flatMap(({ tracks, counters, curves, samples }) =>
      [...tracks, ...counters.map(({ track }) => track), ...curves, ...(samples ? [{ source: samples }] : [])].map(
        ({ source }) => source.segment,
      ),
    ),
  );
  const repeatsOf = group(repeats, ({ dropped }) => dropped.segment);
  const files = outcomes.map(({ file, segment, provisional }): FileInfo => {
    const name = nameOf(file.path);
    if (!isRecognised(segment)) return { file: name, used: false, note: whyNotRead(file) };
    if (originals.has(segment)) return { file: name, used: false, note: `a copy of ${originals.get(segment)}` };
    const { dialect, content, agents, evidence, waveTrace, report } = segment.manifest;
    const used =
      inUse.has(segment) ||
      statistics.some((table) => table.segment === segment) ||
      agents.length > 0 ||
      Boolean(evidence ?? waveTrace ?? report);
    const others = (repeatsOf.get(segment) ?? []).filter(({ kept }) => kept.segment !== segment);
    const repeated = groups(others, ({ kept }) => kept.name).map(
      ([kept, same]) => `its ${listed([...new Set(same.map(({ family }) => family))], 9)} events are taken from ${kept}`,
    );
    const notes = [
      `${dialect.title}: ${content}`,
      ...(provisional ? ['only its first events'] : []),
      ...repeated,
      ...(dialect.isRedundant && !used ? ['Tracelane works them out from the events instead'] : []),
      ...(used || repeated.length || dialect.isRedundant ? [] : ['it holds no events']),
    ];
    return { file: name, used, note: notes.join('; ') };
  });
  const members = outcomes.flatMap(({ file, segment }) =>
    (file.members ?? []).map((path): [string, FileInfo] => [
      path,
      {
        file: nameOf(path),
        used: isRecognised(segment),
        note: `part of ${file.title ? `the ${file.title} of ` : ''}${nameOf(file.path)}`,
      },
    ]),
  );
  const memberNames = new Set(members.map(([, { file }]) => file));
  const own = files.filter(({ file, used }) => used || !memberNames.has(file));
  return [...own, ...new Map(members).values()].toSorted((a, b) => Number(b.used) - Number(a.used));
}
