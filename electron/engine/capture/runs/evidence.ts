import type { ReportLead } from '../../../stored/report';
import type { Evidence } from '../../store/evidence';
import type { LoadedFile } from './model';

/** A file's evidence, and the folder that it tells about. */
export interface Told<Kind extends Evidence = Evidence> {
  source: LoadedFile;
  evidence: Kind;
  folder: string;
}

export function evidenceOf<Type extends Evidence['type']>(
  files: LoadedFile[],
  type: Type,
): Told<Extract<Evidence, { type: Type }>>[] {
  return files.flatMap((source) => {
    const { evidence } = source.segment.manifest;
    return evidence?.type === type
      ? [{ source, evidence: evidence as Extract<Evidence, { type: Type }>, folder: source.fromPath.about }]
      : [];
  });
}

export function leadsOf(files: LoadedFile[]): ReportLead[] {
  return files.flatMap(({ segment: { manifest } }) =>
    manifest.report && 'lead' in manifest.report ? [manifest.report.lead] : [],
  );
}
