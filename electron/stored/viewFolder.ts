import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { storedText } from '../../shared/base/storedFormat';
import {
  emptyView,
  VIEW_ENDING,
  viewFormat,
  type RunIdentity,
  type SavedRun,
  type SavedView,
} from '../../shared/contract/savedView';
import { anchoredTo, findSaved, hasSameEnds, joinRuns } from '../../shared/present/savedRuns';
import { readStored, realTarget, writeWhole } from './files';

/** The path, and each folder above it. */
function withParents(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...withParents(dirname(path))];
}

/** What one file holds of a run. */
interface Found {
  file: string;
  /** What the file is without it. */
  rest: SavedView;
  runs: SavedRun[];
}

function joined(found: Found[]): SavedRun[] {
  return found.flatMap(({ runs }) => runs).reduce<SavedRun[]>((all, run) => joinRuns(all, [run]), []);
}

/**
 * The views and notes of captures. Each file is named after the first of the paths that were opened. A run is kept in one file only,
 * and moves when it is opened under another path, so that a note which was deleted does not come back from an older copy.
 */
export class ViewFolder {
  private readonly folder: string;

  constructor(userData: string) {
    this.folder = join(userData, 'views');
  }

  /** With a notice, the file is damaged or from a newer release. */
  load(capturePath: string): { view: SavedView; notice?: string } {
    const path = this.pathOf(capturePath);
    const parsed = existsSync(path) ? readStored(viewFormat, path) : { content: emptyView };
    if ('content' in parsed) return { view: parsed.content };
    return {
      view: emptyView,
      notice: `${parsed.cause} It is left as it is, so new notes on this capture are not kept. Update Tracelane, or move ${path} away.`,
    };
  }

  save(capturePath: string, view: SavedView): void {
    if (!this.load(capturePath).notice) writeWhole(this.pathOf(capturePath), storedText(viewFormat, view));
  }

  /** What is kept for a run under other paths than those opened. */
  find(paths: string[], run: RunIdentity): SavedRun[] {
    return joined(this.search(paths, run));
  }

  /** Finds the same, and moves it to the file of the opened paths. */
  adopt(paths: string[], run: RunIdentity): SavedRun | undefined {
    const holders = this.search(paths, run);
    const [found] = joined(holders);
    const { view, notice } = this.load(paths[0]);
    if (!found || notice) return found;
    this.save(paths[0], { ...view, runs: joinRuns([found], view.runs) });
    for (const { file, rest } of holders) writeWhole(file, storedText(viewFormat, rest));
    return found;
  }

  private search(paths: string[], run: RunIdentity): Found[] {
    const own = this.pathOf(paths[0]);
    const related = new Set([paths[0], realTarget(paths[0])].flatMap(withParents).map((path) => this.pathOf(path)));
    const asThisRun = (saved: SavedRun, file: string): SavedRun | undefined => {
      if (saved.anchors) return anchoredTo(run, saved);
      // Without anchors, overlapping times prove nothing unless the paths agree too.
      const isSame = hasSameEnds(run, saved) || (related.has(file) && findSaved([saved], run));
      return isSame ? { ...saved, name: run.name } : undefined;
    };
    const files = existsSync(this.folder) ? readdirSync(this.folder).map((name) => join(this.folder, name)) : [];
    return files.flatMap((file) => {
      const parsed = file === own || !file.endsWith(`.${VIEW_ENDING}`) ? undefined : readStored(viewFormat, file);
      if (!parsed || !('content' in parsed)) return [];
      const placed = parsed.content.runs.map((saved) => asThisRun(saved, file));
      const runs = placed.filter((one) => one !== undefined);
      return runs.length
        ? [{ file, runs, rest: { ...parsed.content, runs: parsed.content.runs.filter((_, index) => !placed[index]) } }]
        : [];
    });
  }

  private pathOf(capturePath: string): string {
    return join(this.folder, `${createHash('sha256').update(capturePath).digest('hex').slice(0, 32)}.${VIEW_ENDING}`);
  }
}
