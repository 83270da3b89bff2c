import { sum } from 'd3-array';
import type { Indexed } from '../../../shared/contract/capture';
import { toDiagnostic } from '../../../shared/model/diagnostics';
import type { Session } from './session';

export function indexed({ files, capture, options: { cache, shard } }: Session): Indexed {
  const all = files.all.filter(({ file }) => !file.installed);
  const read = all.filter(({ outcome }) => outcome?.segment);
  // A shard lacks the other files of its processes, so it would find fault with the runs that it puts together.
  const ofFiles = all.flatMap(({ outcome, file }) =>
    [outcome?.failure ?? [], outcome?.segment?.manifest.problems ?? []]
      .flat()
      .map((problem) => toDiagnostic(problem, file.shownPath ?? file.path)),
  );
  return {
    listedFiles: files.listedCount,
    files: read.length,
    bytes: sum(read, ({ file }) => file.size),
    imported: read.filter(({ wasImported }) => wasImported).length,
    cacheFolder: cache.root,
    cacheBytes: sum(read, ({ outcome }) => sum(Object.values(outcome?.segment?.manifest.fileSizes ?? {}))),
    limitBytes: cache.limitBytes,
    diagnostics: shard && shard.count > 1 ? ofFiles : capture.diagnostics,
  };
}
