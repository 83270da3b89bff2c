import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { emptyView, VIEW_ENDING, viewFormat, type SavedView } from '../../shared/contract/savedView';
import { storedText } from '../../shared/contract/stored';
import { readStored, writeWhole } from './files';

/** The view and the notes of each capture, by the first of the paths that were opened. */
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

  private pathOf(capturePath: string): string {
    return join(this.folder, `${createHash('sha256').update(capturePath).digest('hex').slice(0, 32)}.${VIEW_ENDING}`);
  }
}
