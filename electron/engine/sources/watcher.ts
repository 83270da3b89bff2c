import { watch, type FSWatcher } from 'node:fs';

const SCAN_INTERVAL_MS = 1000;
const EVENT_DELAY_MS = 80;
const MOST_WATCHED_FOLDERS = 256;

/** Scans again and again. File system events only bring a scan forward, since cluster file systems send none. */
export class Watcher {
  private readonly watchers = new Map<string, FSWatcher>();
  private readonly scan: () => Promise<string[]>;
  private timer?: NodeJS.Timeout;
  private dueAt = Infinity;
  /** A large tree is left alone for ten times as long as its scan took. */
  private restUntil = 0;
  private scanning = false;
  private stopped = false;

  /** `scan` returns the folders that it found. */
  constructor(scan: () => Promise<string[]>) {
    this.scan = scan;
  }

  scanWithin(delayMs: number): void {
    const dueAt = Math.max(Date.now() + delayMs, this.restUntil);
    if (this.stopped || dueAt >= this.dueAt) return;
    this.dueAt = dueAt;
    if (!this.scanning) this.arm();
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
    this.follow([]);
  }

  private arm(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.run(), Math.max(0, this.dueAt - Date.now(), this.restUntil - Date.now()));
  }

  private async run(): Promise<void> {
    this.scanning = true;
    this.dueAt = Infinity;
    const startedAt = Date.now();
    const folders = await this.scan();
    if (this.stopped) return;
    this.restUntil = Date.now() + 10 * (Date.now() - startedAt);
    this.follow(folders.slice(0, MOST_WATCHED_FOLDERS));
    this.scanWithin(SCAN_INTERVAL_MS);
    this.scanning = false;
    this.arm();
  }

  private follow(folders: string[]): void {
    for (const [folder, watcher] of this.watchers) {
      if (folders.includes(folder)) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
    for (const folder of folders.filter((path) => !this.watchers.has(path))) {
      try {
        const watcher = watch(folder, () => this.scanWithin(EVENT_DELAY_MS));
        this.watchers.set(
          folder,
          watcher.on('error', () => watcher.close()),
        );
      } catch {
        // The regular scan still covers a folder that cannot be watched.
      }
    }
  }
}
