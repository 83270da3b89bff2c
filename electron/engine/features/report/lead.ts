// What a report says besides its events.
import { version } from '../../../../package.json';
import type { TimeRange } from '../../../../shared/base/axis';
import type { Place } from '../../../../shared/contract/counters';
import type { ReportQuery } from '../../../../shared/contract/report';
import type { SavedRun, SavedView } from '../../../../shared/contract/savedView';
import type { TimelineModel } from '../../../../shared/contract/timeline';
import { withValue } from '../../../../shared/model/facts';
import { findSaved, mapRows, onZeroOf } from '../../../../shared/present/savedRuns';
import type { ReportLead } from '../../../stored/report';
import { gpusOf, type Capture } from '../../capture/capture';
import type { Pass } from '../../capture/counters/passes';
import { sharedCatalogue, type Scope } from '../../capture/counters/scopes';
import type { Process, Run } from '../../capture/runs/model';
import type { Anonymizer } from './anonymizer';

/** Whoever opens the report finds these again by themselves. */
const FOUND_AGAIN = ['hosts-unaligned', 'hosts-aligned', 'bad-formula'];
const MOST_DESCRIBED_FILES = 16;
/** The views that a report can fill. The first stands in for any other. */
const PLACES_WITH_EVENTS = ['timeline', 'analysis', 'ranks', 'counters', 'kernels', 'metrics', 'problems'];
const PLACES_WITHOUT_EVENTS = ['counters', 'problems'];

/** The view of the one run, with the notes that touch the range. */
export function reportedView(
  { view, anonymize, replaceNames }: ReportQuery,
  model: TimelineModel | undefined,
  range: TimeRange | null,
  anonymizer: Anonymizer,
): SavedView {
  const touches = (other: TimeRange): boolean => !range || (other.fromNs <= range.toNs && other.toNs >= range.fromNs);
  const within = (other: TimeRange | null): TimeRange | null => (other && touches(other) ? other : null);
  const cut = (saved: SavedRun): SavedRun => ({
    ...saved,
    name: anonymize ? 'run' : saved.name,
    // They are in each host's zero.
    offsets: [],
    anchors: undefined,
    view: within(saved.view),
    range: within(saved.range),
    selection: saved.selection && { ...saved.selection, place: anonymizer.label(saved.selection.place) },
    tracks: {
      ...mapRows(saved.tracks, (place) => anonymizer.label(place)),
      filter: replaceNames ? '' : anonymizer.text(saved.tracks.filter),
    },
    search: replaceNames ? '' : anonymizer.text(saved.search),
    notes: saved.notes
      .filter(touches)
      .map((note) => ({ ...note, name: anonymizer.message(note.name), text: anonymizer.message(note.text) })),
  });
  const saved = model && findSaved(view.runs, model);
  const places = model ? PLACES_WITH_EVENTS : PLACES_WITHOUT_EVENTS;
  const matrix = view.choices.counters;
  return {
    place: places.includes(view.place) ? view.place : places[0],
    runs: saved ? [cut(onZeroOf(model, saved))] : [],
    choices: { counters: { ...matrix, search: anonymizer.text(matrix?.search ?? '') } },
    reports: [],
  };
}

export function leadOf(
  capture: Capture,
  run: Run | undefined,
  query: ReportQuery,
  anonymizer: Anonymizer,
  own: Pick<ReportLead, 'id' | 'view' | 'partCount'>,
): ReportLead {
  const placed = <Some extends Place>(place: Some): Some => ({ ...place, file: anonymizer.file(place.file) });
  const gpus = run ? capture.agents.of(run.processes) : gpusOf(capture);
  const scopes = capture.scopes.filter((scope) => (scope.run ? scope.run === run : scope.gpus.some((gpu) => gpus.includes(gpu))));
  const numbersOf = (processes: Process[]): number[] =>
    processes.map((process) => run?.processes.indexOf(process) ?? -1).filter((number) => number >= 0);
  const aboutOf = (scope: Scope): number[] => (run ? numbersOf(scope.processes) : scope.gpus.map((gpu) => gpus.indexOf(gpu)));
  const passOf = ({
    name,
    place,
    requested,
    rejections,
    acceptances,
    failure,
    command,
    processes,
    ...rest
  }: Pass): ReportLead['scopes'][0]['passes'][0] => ({
    ...rest,
    name: anonymizer.pass(name),
    place: place && placed(place),
    requested: [...requested].map(([counter, request]) => [counter, { ...request, place: placed(request.place) }]),
    rejections: rejections.map(placed),
    acceptances: acceptances.map(placed),
    failure: failure && placed(failure),
    command: command && anonymizer.command(command),
    processes: numbersOf(processes),
  });
  const ofOtherRuns = new Set(
    capture.runs.filter((other) => other !== run).flatMap(({ tracks }) => tracks.map(({ source }) => source.name)),
  );
  for (const { source } of run?.tracks ?? []) ofOtherRuns.delete(source.name);
  return {
    ...own,
    writtenBy: `Tracelane ${version}`,
    title: query.anonymize ? 'capture' : (capture.report?.title ?? capture.title),
    isAnonymized: query.anonymize,
    gpus: run
      ? []
      : gpus.map((gpu) => ({
          ...gpu,
          id: gpu.id.replace(/^[^/]*/, (host) => anonymizer.host(host)),
          host: anonymizer.host(gpu.host),
          label: anonymizer.label(gpu.label),
        })),
    scopes: scopes.map((scope) => ({
      isOfRun: scope.run !== undefined,
      about: aboutOf(scope),
      passes: scope.passes.map(passOf),
      ceilings: scope.ceilings,
    })),
    definitions: sharedCatalogue(scopes, capture.catalogue)
      .layers.slice(1)
      .map(({ source, file, complete, entries }) => ({
        source: source === file ? anonymizer.file(source) : anonymizer.text(source),
        file: anonymizer.file(file),
        complete,
        entries: entries.map((entry) => ({ ...entry, description: entry.description && anonymizer.message(entry.description) })),
      })),
    facts: capture.facts
      .filter(({ file }) => !ofOtherRuns.has(file))
      .slice(0, MOST_DESCRIBED_FILES)
      .map(({ file, sections }) => ({
        file: anonymizer.file(file),
        sections: sections.map((section) => ({
          ...section,
          facts: section.facts.flatMap((fact) => {
            const [, value, role] = fact;
            const shown = role === 'command' ? anonymizer.command(value) : anonymizer.version(value);
            return shown === undefined ? [] : [withValue(fact, shown)];
          }),
        })),
      })),
    problems: capture.diagnostics
      .filter(({ code, file }) => !FOUND_AGAIN.includes(code) && code !== 'runs-assumed' && !ofOtherRuns.has(file ?? ''))
      .map((problem) => ({
        ...problem,
        file: anonymizer.file(problem.file),
        cause: anonymizer.message(problem.cause),
        remedy: anonymizer.message(problem.remedy),
      })),
  };
}
