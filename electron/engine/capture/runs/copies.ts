// Finds the files that repeat another's events, such as a `.bak`, a second download or a backup folder, whole or cut short.
import { basename, dirname, join, relative } from 'node:path';
import { group, groups, rollup, sum } from 'd3-array';
import { compareText, formatCount, plural } from '../../../../shared/base/text';
import { toDiagnostic, type Diagnostic } from '../../../../shared/model/diagnostics';
import { evidenceOf } from './evidence';
import type { LoadedFile } from './model';
import { drawnCount, identityOfTrack, sharedEvents } from './sharedEvents';

/** A copy can have a row that was cut or edited. Separate recordings share no event at all. */
const COPY_SHARE = 0.9;
/** Up to this many files of a folder are all compared, since an extract need not begin or end as its original does. */
const MOST_COMPARED_IN_FOLDER = 32;

export interface Copy {
  file: LoadedFile;
  of: LoadedFile;
  /** Of its events, how many the other has too, and how many it lacks. */
  shared: number;
  own: number;
  isLeftOut: boolean;
}

const eventsIn = ({ segment }: LoadedFile): number => sum(segment.manifest.tracks, ({ count }) => count);
const valuesIn = ({ segment }: LoadedFile): number => sum(segment.manifest.counters, ({ dispatches }) => dispatches);

const isCut = ({ segment }: LoadedFile): boolean => segment.manifest.problems.some(({ code }) => code === 'truncated-file');
const callersIn = ({ segment }: LoadedFile): string => JSON.stringify(segment.manifest.tracks.map(({ callers }) => callers));

const setOf = ({ fromPath }: LoadedFile): string => join(fromPath.folder, `${fromPath.prefix}_`);
const isPassFile = ({ fromPath }: LoadedFile): boolean => fromPath.workloadPass?.isOriginal ?? false;

/** Files that share one of these may be copies. */
function cluesOf({ segment }: LoadedFile): string[] {
  const { dialect, tracks, counters } = segment.manifest;
  const edges = tracks.flatMap((track) =>
    (track.extent ? [track.extent.fromNs, track.extent.toNs] : []).map(
      (edge) => `${identityOfTrack(track)} ${track.callers?.[0]} ${segment.baseTicks + BigInt(edge)}`,
    ),
  );
  const clues = edges.length ? edges : [JSON.stringify(counters.map(({ name, sum: total }) => [name, total]))];
  return clues.map((clue) => `${dialect.id} ${clue}`);
}

/** For each file, those that it is to be compared with. */
function neighbourhoods(files: LoadedFile[]): Map<LoadedFile, LoadedFile[][]> {
  const byClue = groups(
    files.flatMap((file) => cluesOf(file).map((clue) => ({ clue, file }))),
    ({ clue }) => clue,
  );
  const byFolder = groups(files, ({ file, segment }) => `${dirname(file.path)} ${segment.manifest.dialect.id}`);
  const circles = [
    ...byClue.map(([, same]) => same.map(({ file }) => file)),
    ...byFolder.map(([, same]) => same).filter(({ length }) => length <= MOST_COMPARED_IN_FOLDER),
  ];
  const members = circles.filter(({ length }) => length > 1).flatMap((circle) => circle.map((file) => ({ file, circle })));
  return rollup(
    members,
    (same) => same.map(({ circle }) => circle),
    ({ file }) => file,
  );
}

/** What a file, its path and the descriptions beside it say of where it was recorded. Nothing for what they leave open. */
function originsOf(files: LoadedFile[]): (source: LoadedFile) => unknown[] {
  const agentLists = new Map(
    files.filter(({ segment }) => segment.manifest.agents.length).map((source) => [setOf(source), source]),
  );
  const systems = new Map(evidenceOf(files, 'system').map(({ folder, evidence }) => [folder, evidence]));
  return (source) => {
    const folder = dirname(source.file.path);
    const [process] = source.segment.manifest.processes;
    const gpus = agentLists.get(setOf(source))?.segment.manifest.agents.map(({ name }) => name);
    const system = systems.get(folder);
    const host = process?.host ?? system?.host;
    // PyTorch's times count from a base that is among these, and that a cut file has lost.
    const facts = isCut(source) ? undefined : JSON.stringify(source.segment.manifest.facts);
    return [
      facts,
      process?.guid,
      process?.pid,
      process?.rank,
      host,
      system?.arch,
      gpus?.join(),
      source.fromPath.rank,
      source.fromPath.pass?.pass,
    ];
  };
}

/** The files of a workload have the same dispatches, and differ in their counters. */
function hasCountersOf(fuller: LoadedFile, other: LoadedFile): boolean {
  const totalsOf = ({ segment }: LoadedFile): Map<string, number> =>
    rollup(
      segment.manifest.counters,
      (same) => sum(same, (counter) => counter.sum),
      ({ name }) => name,
    );
  const held = totalsOf(fuller);
  const wanted = totalsOf(other);
  const isWhole = eventsIn(fuller) === eventsIn(other) && valuesIn(fuller) === valuesIn(other);
  if (held.size !== wanted.size) return false;
  return [...wanted].every(([name, total]) =>
    isWhole ? Math.abs(Number(held.get(name)) - total) <= 1e-9 * Math.abs(total) : held.has(name),
  );
}

function compare(fuller: LoadedFile, file: LoadedFile, originOf: (source: LoadedFile) => unknown[]): Copy | undefined {
  const origin = originOf(fuller);
  if (originOf(file).some((fact, index) => fact !== undefined && origin[index] !== undefined && fact !== origin[index]))
    return undefined;
  const areNeighbours = dirname(fuller.file.path) === dirname(file.file.path);
  const arePasses = areNeighbours && [fuller, file].every(isPassFile);
  if (arePasses || !hasCountersOf(fuller, file)) return undefined;
  const drawn = sum(file.segment.manifest.tracks, drawnCount);
  // Dispatches without times are known by their counters and their threads.
  const isAlikeUntimed =
    !drawn && valuesIn(file) > 0 && valuesIn(file) === valuesIn(fuller) && callersIn(file) === callersIn(fuller);
  const shared = isAlikeUntimed ? eventsIn(file) : sharedEvents(fuller.segment, file.segment);
  // Extracts and edited copies are kept beside their original. One in another folder is whole, or shows that it was cut.
  const isCopy =
    areNeighbours || isCut(file) ? shared >= COPY_SHARE * drawn : shared >= drawn && eventsIn(file) === eventsIn(fuller);
  return shared ? { file, of: fuller, shared, own: Math.max(0, drawn - shared), isLeftOut: isCopy } : undefined;
}

/** Two processes that differ in one of their tables are not copies of each other, whatever their other tables hold. */
function keepDiffering(copies: Copy[], recordings: LoadedFile[]): void {
  const dropped = new Set(copies.flatMap(({ file, isLeftOut }) => (isLeftOut ? [file] : [])));
  const counted = group(
    recordings.filter((file) => !dropped.has(file)),
    setOf,
  );
  const tablesOf = (source: LoadedFile): (string | undefined)[] =>
    (counted.get(setOf(source)) ?? []).map(({ fromPath }) => fromPath.table);
  for (const copy of copies.filter(({ file, of }) => setOf(file) !== setOf(of)))
    copy.isLeftOut &&= !tablesOf(copy.file).some((table) => table && tablesOf(copy.of).includes(table));
}

/** The descriptions and logs in a folder that holds only copies, if they lie beside the originals too. */
function leftovers(files: LoadedFile[], dropped: Copy[]): Copy[] {
  const byPath = new Map(files.map((source) => [source.file.path, source]));
  const byFolder = group(files, ({ fromPath }) => fromPath.about);
  const isDropped = new Set(dropped.map(({ file }) => file));
  return groups(dropped, ({ file }) => dirname(file.file.path)).flatMap(([folder, [{ of }]]) => {
    const rest = (byFolder.get(folder) ?? []).filter((source) => !isDropped.has(source));
    return (rest.some(eventsIn) ? [] : rest).flatMap((file) => {
      const twin = byPath.get(join(dirname(of.file.path), relative(folder, file.file.path)));
      return twin && twin !== file ? [{ file, of: twin, shared: 0, own: 0, isLeftOut: true }] : [];
    });
  });
}

/** Of files that hold the same, the fullest counts, in the place of the one that looks most like the original. */
export function withoutCopies(files: LoadedFile[]): { kept: LoadedFile[]; copies: Copy[] } {
  const recordings = files.filter((source) => eventsIn(source) && !source.segment.manifest.report);
  const circlesOf = neighbourhoods(recordings);
  const setSizes = rollup(files, ({ length }) => length, setOf);
  const originalFirst = (a: LoadedFile, b: LoadedFile): number =>
    Number(isPassFile(b)) - Number(isPassFile(a)) ||
    Number(setSizes.get(setOf(b))) - Number(setSizes.get(setOf(a))) ||
    basename(a.name).length - basename(b.name).length ||
    a.name.length - b.name.length ||
    compareText(a.name, b.name);
  const fullestFirst = [...circlesOf.keys()].toSorted(
    (a, b) => eventsIn(b) - eventsIn(a) || valuesIn(b) - valuesIn(a) || originalFirst(a, b),
  );
  const originOf = originsOf(files);
  const counted = new Set<LoadedFile>();
  const copies: Copy[] = [];
  for (const file of fullestFirst) {
    const candidates = [...new Set(circlesOf.get(file)?.flat())].filter((other) => counted.has(other));
    const found = candidates.flatMap((fuller) => compare(fuller, file, originOf) ?? []);
    const copy = found.find(({ isLeftOut }) => isLeftOut) ?? found.at(0);
    if (copy) copies.push(copy);
    if (!copy?.isLeftOut) counted.add(file);
  }
  keepDiffering(copies, recordings);
  const dropped = copies.filter(({ isLeftOut }) => isLeftOut);
  const places = new Map(
    dropped
      .filter(({ file, of }) => originalFirst(file, of) < 0)
      .map(({ file, of }) => [of, { ...file.fromPath, rank: of.fromPath.rank }]),
  );
  copies.push(...leftovers(files, dropped));
  const leftOut = new Set(copies.flatMap(({ file, isLeftOut }) => (isLeftOut ? [file] : [])));
  return {
    kept: files.filter((file) => !leftOut.has(file)).map((file) => ({ ...file, fromPath: places.get(file) ?? file.fromPath })),
    copies,
  };
}

export function copyDiagnostics(copies: Copy[]): Diagnostic[] {
  return copies
    .filter(({ file, of, shared, own }) => shared && (own || setOf(file) !== setOf(of)))
    .map(({ file, of, shared, own, isLeftOut }) => {
      const lost = own ? ` That leaves out ${plural(own, 'event')} which only this file has.` : '';
      const cause = isLeftOut
        ? `It repeats ${plural(shared, 'event')} of ${of.name}, so only that file counts.${lost}`
        : `Of its ${plural(shared + own, 'event')}, ${formatCount(shared)} are in ${of.name} too, and count twice.`;
      const isHarmless = isLeftOut && !own;
      const remedy = isHarmless ? 'Nothing needs to be done.' : 'Open the one that you mean by itself.';
      return toDiagnostic({ code: 'duplicate-events', severity: isHarmless ? 'info' : 'warning', cause, remedy }, file.name);
    });
}
