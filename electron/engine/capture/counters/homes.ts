import { greatest } from 'd3-array';
import { isWithin } from '../../formats/common/folders';
import { evidenceOf } from '../runs/evidence';
import type { LoadedFile, Process } from '../runs/model';

/**
 * Captures that are opened together must not take each other's requests, logs and definitions. A *home* is the folder of one capture
 * that has such files: a workload, or an opened folder with results. A file outside every home is about all of them.
 */
export class Homes {
  readonly workloads: Set<string>;
  private readonly folders: string[];

  constructor(paths: string[], processes: Process[], files: LoadedFile[]) {
    this.workloads = new Set([
      ...processes.flatMap(({ pass }) => (pass?.name === undefined ? [] : [pass.root])),
      ...evidenceOf(files, 'system').map(({ folder }) => folder),
    ]);
    const telling = files.filter(({ segment }) => segment.manifest.evidence);
    const opened = paths.filter(
      (path) =>
        telling.some(({ file }) => file.path !== path && isWithin(file.path, path)) &&
        processes.some(({ pass, folder }) => isWithin(pass?.root ?? folder, path)),
    );
    this.folders = [...this.workloads, ...opened];
  }

  of(folder: string): string | undefined {
    return greatest(
      this.folders.filter((home) => isWithin(folder, home)),
      ({ length }) => length,
    );
  }

  ofProcess({ pass, folder }: Process): string | undefined {
    return this.of(pass?.root ?? folder);
  }

  /** Whether a file in a folder can be about the results in a home. */
  reaches(folder: string, home: string | undefined): boolean {
    const own = this.of(folder);
    return own === undefined || (home !== undefined && isWithin(home, own));
  }
}
