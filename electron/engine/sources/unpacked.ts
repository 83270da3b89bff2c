import { mkdir, readdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { errorText, type Problem } from '../../../shared/model/diagnostics';
import { headOf } from '../codecs/content';
import type { SourceFile } from '../formats/common/sourceFile';
import type { Cache } from '../store/cache';
import type { Stored } from '../store/manifest';
import { archiveKind, unpackArchive, type Unpacking } from './archives';
import { scanPaths, type Scan } from './scan';

const CONTENT_FOLDER = 'files';

interface StoredArchive extends Stored {
  problems: Problem[];
}

export function isArchiveName(path: string): boolean {
  return /\.(zip|tar|tgz|tar\.gz)$/i.test(path);
}

/** Shows archives as the folders that they hold, which are kept in the cache. */
export class UnpackedArchives {
  private readonly cache: Cache;
  /** Null for a file that is no archive. */
  private known = new Map<string, Scan | null>();

  constructor(cache: Cache) {
    this.cache = cache;
  }

  /** The cache folders that are in use. */
  get keys(): string[] {
    return [...this.known].flatMap(([key, scan]) => (scan ? [key] : []));
  }

  forget(key: string): void {
    this.known.delete(key);
  }

  /** An archive beside other files is more often a data set, or a copy of them, so it opens only if it is named. */
  async expand(scan: Scan, options: (file: SourceFile) => Unpacking): Promise<Scan> {
    const holdsOnlyArchives = scan.files.every(({ path }) => isArchiveName(path));
    const known = new Map<string, Scan | null>();
    const expanded = { ...scan, files: [] as SourceFile[][], problems: [...scan.problems] };
    for (const file of scan.files) {
      const key = file.named || holdsOnlyArchives ? this.cache.keyOf('archive', file.realPath, file.signature) : undefined;
      if (key) known.set(key, this.known.has(key) ? (this.known.get(key) ?? null) : await this.open(file, key, options(file)));
      const inside = key && known.get(key);
      expanded.files.push(inside ? inside.files : [file]);
      if (inside) expanded.problems.push(...inside.problems);
    }
    this.known = known;
    return { ...expanded, files: expanded.files.flat() };
  }

  private async open(archive: SourceFile, key: string, options: Unpacking): Promise<Scan | null> {
    const kind = await headOf(archive.path, archive.size).then(archiveKind, () => undefined);
    if (!kind) return null;
    const toScan = (problems: Problem[], files: SourceFile[] = []): Scan => ({
      files,
      folders: [],
      problems: problems.map((problem) => ({ path: archive.path, problem })),
    });
    try {
      const { problems } = (await this.cache.load<StoredArchive>(key)) ?? (await this.unpack(archive, kind, key, options));
      const content = join(this.cache.folderOf(key), CONTENT_FOLDER);
      const top = (await readdir(content, { withFileTypes: true })).filter(
        ({ name }) => !name.startsWith('.') && name !== '__MACOSX',
      );
      // The one folder that was packed is what its owner would have opened.
      const root = top.length === 1 && top[0].isDirectory() ? join(content, top[0].name) : content;
      const { files } = await scanPaths([root], '');
      return toScan(
        problems,
        files.map((file) => ({ ...file, shownPath: join(archive.path, relative(root, file.path)) })),
      );
    } catch (error) {
      const cause = options.signal.aborted
        ? 'Unpacking was cancelled.'
        : `The archive could not be unpacked (${errorText(error)}).`;
      return toScan([this.cache.failureOf(error) ?? { code: 'import-failed', cause, remedy: 'Open it again.' }]);
    }
  }

  private unpack(archive: SourceFile, kind: 'zip' | 'tar', key: string, options: Unpacking): Promise<{ problems: Problem[] }> {
    return this.cache.make<StoredArchive>(key, async (folder) => {
      await mkdir(join(folder, CONTENT_FOLDER));
      return { problems: await unpackArchive(archive, kind, join(folder, CONTENT_FOLDER), options) };
    });
  }
}
