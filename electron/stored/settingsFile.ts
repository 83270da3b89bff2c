import { existsSync, readFileSync } from 'node:fs';
import * as z from 'zod';
import { pathList } from '../../shared/contract/capture';
import { themeChoice, type Settings } from '../../shared/contract/desktop';
import { writeWhole } from './files';

const VERSION = 1;
const MOST_RECENT = 10;
const stored = z.object({ version: z.literal(VERSION), theme: themeChoice, recent: z.array(pathList) });

export class SettingsFile {
  settings: Settings = { theme: 'system', recent: [] };
  /** Set if the file is damaged or from a newer release. It is then left as it is. */
  readonly notice?: string;
  private readonly path: string;

  constructor(path: string) {
    this.path = path;
    if (!existsSync(path)) return;
    try {
      const { theme, recent } = stored.parse(JSON.parse(readFileSync(path, 'utf8')));
      this.settings = { theme, recent };
    } catch {
      this.notice = `The settings in ${path} are damaged or from a newer Tracelane, so changes will not be saved. Update Tracelane, or delete that file.`;
    }
  }

  remember(paths: string[]): void {
    const others = this.settings.recent.filter((entry) => entry.join('\0') !== paths.join('\0'));
    this.change({ recent: [paths, ...others].slice(0, MOST_RECENT) });
  }

  change(changes: Partial<Settings>): void {
    this.settings = { ...this.settings, ...changes };
    if (this.notice) return;
    writeWhole(this.path, `${JSON.stringify({ version: VERSION, ...this.settings }, null, 2)}\n`);
  }
}
