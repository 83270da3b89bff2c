import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { removeFolder, type Cache } from './cache';

const PIECE_BYTES = 1 << 20;

/** Files that are written, and wait in the cache for the user to say where they go. */
export class Outbox {
  private readonly cache: Cache;
  private folder?: Promise<string>;
  private last?: string;

  constructor(cache: Cache) {
    this.cache = cache;
  }

  async pathOf(draft: string): Promise<string> {
    const folder = await (this.folder ??= this.cache.makeWorkFolder());
    // It may have been cleared with the cache.
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return join(folder, draft);
  }

  /** The draft before is deleted. */
  async newDraft(): Promise<{ draft: string; path: string }> {
    const old = this.last;
    const draft = randomUUID();
    this.last = draft;
    if (old) await rm(await this.pathOf(old), { force: true });
    return { draft, path: await this.pathOf(draft) };
  }

  async read(draft: string, offset: number): Promise<Uint8Array> {
    return buffer(createReadStream(await this.pathOf(draft), { start: offset, end: offset + PIECE_BYTES - 1 })).catch(() => {
      throw new Error('the link was lost since it was made; make it again');
    });
  }

  async close(): Promise<void> {
    await this.folder?.then(removeFolder, () => {});
  }
}
