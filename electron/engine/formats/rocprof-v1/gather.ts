import { basename, dirname, join } from 'node:path';
import type { SourceFile } from '../common/sourceFile';

/** rocprof v1 joins the raw files of all processes into one beside them, which would count everything twice. */
export function markJoinedCopies(files: SourceFile[]): SourceFile[] {
  const joined = new Set(
    files.flatMap(({ path }) => {
      const name = /^\d+_(results|[a-z]+_api_trace|hcc_ops_trace|async_copy_trace|roctx_trace)\.txt$/.exec(basename(path))?.[1];
      return name ? [join(dirname(path), `${name}.txt`)] : [];
    }),
  );
  return files.map((file) =>
    joined.has(file.path) ? { ...file, passedOver: 'it only joins the files of the processes beside it' } : file,
  );
}
