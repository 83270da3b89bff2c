import { basename } from 'node:path';
import { group, groups, sum } from 'd3-array';
import { listed, plural } from '../../../shared/base/text';
import type { FileInfo } from '../../../shared/contract/capture';
import { toDiagnostic, type Diagnostic, type Problem } from '../../../shared/model/diagnostics';
import { recordCommands } from '../../../shared/model/recording';
import { COMPUTE_FORMAT } from '../readers/compute/reader';
import { parseOutputName } from '../sources/fileNames';
import type { SourceFile } from '../sources/scan';
import { isArchiveName } from '../sources/unpacked';
import { PART_FILE } from '../store/report';
import type { Segment } from '../store/segment';
import type { Copy } from './copies';
import type { Process, Run } from './model';
import type { Repeat } from './processes';
import type { Outcome } from './trackedFile';

const MOST_LISTED_UNKNOWN_FILES = 20;
const readable =
  'Tracelane reads what rocprofv3 (except OTF2), rocprofv2, rocprof v1, rocprof-compute, PyTorch and Radeon GPU Profiler write';

export interface Evidence {
  outcomes: Outcome[];
  processes: Process[];
  repeats: Repeat[];
  copies: Copy[];
  runs: Run[];
  nameOf(path: string): string;
  /** Whether files may still come. */
  expectsMore: boolean;
}

/** A database that turned out to be something else counts as not recognised. */
export function isRecognised(segment: Segment | undefined): segment is Segment {
  return segment !== undefined && !segment.manifest.problems.some(({ code }) => code === 'unsupported-format');
}

/** Why no reader took a file; nothing if it is just something else that lies in the folder. */
function whyUnread({ file, nearMiss }: Outcome, readProcesses: Set<string>, nothingRead: boolean): Problem | undefined {
  const { kind, folder, prefix } = parseOutputName(file.path);
  if (/-(journal|wal|shm)$/.test(file.path) || file.passedOver) return undefined;
  if (isArchiveName(file.path) && !file.named && nothingRead)
    return {
      code: 'unsupported-format',
      cause: 'An archive is unpacked only if it is opened by itself.',
      remedy: 'Open or drop the archive.',
    };
  const namedAsOutput =
    kind !== undefined && /\.(csv|db)(\.gz)?$/i.test(file.path) && (kind !== 'results' || /\.db/i.test(file.path));
  const namedAsCapture = /\.rgp(\.gz)?$/i.test(file.path);
  if ((namedAsOutput || namedAsCapture) && file.size === 0) {
    return {
      code: 'truncated-file',
      cause: 'The file is empty.',
      remedy: 'If the profiler is still writing, wait. Otherwise record or copy the file again.',
    };
  }
  if (nearMiss)
    return {
      code: 'unsupported-format',
      cause: `The file was not read. ${nearMiss}`,
      remedy: `${readable}. Restore what is lacking, or open the file as it was written.`,
    };
  if (namedAsOutput) {
    return {
      code: 'unsupported-format',
      cause: 'The file is named like rocprofv3’s output, but has no header that Tracelane knows, so it was not read.',
      remedy: `${readable}. Restore the header line, or save the file as UTF-8 CSV.`,
    };
  }
  if (namedAsCapture) {
    const cause = 'At byte 0 the file has neither of the marks of a Radeon GPU Profiler capture, so it was not read.';
    return {
      code: 'unsupported-format',
      cause,
      remedy: 'Other programs use the ending .rgp too. If it is a capture, copy it again.',
    };
  }
  const otherOutput = /(_results\.json|\.otf2|\.pftrace|\.pt\.trace\.json|\.rpd)(\.gz)?$/i.test(file.path);
  if (otherOutput && readProcesses.has(`${folder}\0${prefix}`) && !file.named) return undefined;
  if (!otherOutput && !file.named && !nothingRead) return undefined;
  const cause = otherOutput
    ? 'The file is named like a profiler’s output, but is empty, damaged at byte 0 or in a format that is not read, so its events are missing. Text must be UTF-8.'
    : 'The file is in no format that Tracelane knows. Text must be UTF-8.';
  return { code: 'unsupported-format', cause, remedy: `${readable}; record with --output-format csv or rocpd.` };
}

export function diagnose({ outcomes, processes, runs, nameOf, expectsMore }: Evidence): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const nothingRead = !outcomes.some(({ segment, file }) => isRecognised(segment) && !file.installed);
  const onTimeline = new Set(runs.flatMap(({ tracks }) => tracks.map(({ segment }) => segment)));
  const readProcesses = new Set(
    processes.filter(({ tracks }) => tracks.length).map(({ folder, prefix }) => `${folder}\0${prefix}`),
  );
  const weighed = (problem: Problem): Problem => (nothingRead && !expectsMore ? { ...problem, severity: 'error' } : problem);
  const unread: Diagnostic[] = [];
  for (const outcome of outcomes) {
    const name = nameOf(outcome.file.path);
    const problems = [...(outcome.segment?.manifest.problems ?? []), ...(outcome.failure ? [outcome.failure] : [])];
    // The times of a workload's other files are not used.
    const timesUnused = outcome.segment?.manifest.format === COMPUTE_FORMAT && !onTimeline.has(outcome.segment);
    diagnostics.push(
      ...problems
        .filter(({ code }) => !timesUnused || !code.endsWith('-timestamps'))
        .map((problem) => toDiagnostic(weighed(problem), name)),
    );
    const why = outcome.segment || outcome.failure ? undefined : whyUnread(outcome, readProcesses, nothingRead);
    if (why) unread.push(toDiagnostic(weighed(why), name));
  }
  // A thread trace has a file for each of hundreds of dispatches, whose clocks are all alike.
  const alike = groups(diagnostics.splice(0), (one) => (one.code === 'time-estimated' ? one.cause : one));
  diagnostics.push(...alike.map(([, same]) => ({ ...same[0], count: sum(same, ({ count }) => count) })));
  diagnostics.push(...unread.slice(0, MOST_LISTED_UNKNOWN_FILES));
  const unlisted = unread.length - MOST_LISTED_UNKNOWN_FILES;
  if (unlisted > 0)
    diagnostics.push(
      toDiagnostic(
        {
          code: 'unsupported-format',
          count: unlisted,
          cause: `${plural(unlisted, 'more file')} could not be read.`,
          remedy: `${readable}.`,
        },
        null,
      ),
    );

  const tellsOfOther = outcomes.some(
    ({ segment, file }) =>
      (segment?.manifest.evidence ||
        segment?.manifest.report ||
        segment?.manifest.trace?.kernel ||
        segment?.manifest.pcSamples) &&
      !file.installed,
  );
  const hasUnreadEvents = outcomes.some(({ failure }) => failure);
  if (!runs.length && !expectsMore && !tellsOfOther && !hasUnreadEvents && (!nothingRead || !diagnostics.length)) {
    const cause = nothingRead ? 'There are no files here.' : 'The files hold no events.';
    diagnostics.push(
      toDiagnostic(
        {
          code: 'no-events',
          cause,
          remedy: `rocprofv3 writes its results when the program exits. Record with: ${recordCommands.trace}`,
        },
        null,
      ),
    );
  }
  return diagnostics;
}

function whyNotRead({ path, passedOver }: SourceFile): string {
  const why =
    passedOver ??
    (isArchiveName(path) ? 'an archive, which opens when it is dropped by itself' : 'in no format that Tracelane knows');
  return `not read: ${why}`;
}

/** Says of each file what it is, and whether it was used. */
export function listFiles({ outcomes, processes, repeats, copies, nameOf }: Evidence): FileInfo[] {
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
    const { format, content, agents, evidence, trace, report } = segment.manifest;
    const used = inUse.has(segment) || agents.length > 0 || Boolean(evidence ?? trace ?? report);
    const others = (repeatsOf.get(segment) ?? []).filter(({ kept }) => kept.segment !== segment);
    const repeated = groups(others, ({ kept }) => kept.name).map(
      ([kept, same]) => `its ${listed([...new Set(same.map(({ family }) => family))], 9)} events are taken from ${kept}`,
    );
    const notes = [
      `${format}: ${content}`,
      ...(provisional ? ['only its first events'] : []),
      ...repeated,
      ...(used || repeated.length || content.includes(',') ? [] : ['it holds no events']),
    ];
    return { file: name, used, note: notes.join('; ') };
  });
  const members = outcomes.flatMap(({ file, segment }) =>
    (file.members ?? []).map((path): [string, FileInfo] => [
      path,
      {
        file: nameOf(path),
        used: isRecognised(segment),
        note: `part of ${basename(file.path) === PART_FILE ? '' : 'the thread trace of '}${nameOf(file.path)}`,
      },
    ]),
  );
  return [...files, ...new Map(members).values()].toSorted((a, b) => Number(b.used) - Number(a.used));
}
