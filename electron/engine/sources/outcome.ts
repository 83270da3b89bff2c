import type { Problem } from '../../../shared/model/diagnostics';
import type { SourceFile } from '../formats/common/sourceFile';
import type { Segment } from '../store/segment';

/** What came of reading a file: a segment, a failure or both; or neither if no format knows it. */
export interface Outcome {
  file: SourceFile;
  segment?: Segment;
  provisional?: boolean;
  failure?: Problem;
  nearMiss?: string;
}

/** A database that turned out to be something else counts as not recognised. */
export function isRecognised(segment: Segment | undefined): segment is Segment {
  return segment !== undefined && !segment.manifest.problems.some(({ code }) => code === 'unsupported-format');
}
