import { Catalogue, orFault, type Layer } from '../../../../shared/counters/catalogue';
import { FormulaError } from '../../../../shared/counters/formula';
import { toDiagnostic, type Diagnostic } from '../../../../shared/model/diagnostics';
import { bundledCatalogue, bundledLayer } from '../../formats/common/bundledCatalogue';
import { evidenceOf, leadsOf } from '../runs/evidence';
import type { LoadedFile } from '../runs/model';

/** From weakest to strongest: the bundled table, the installed ROCm, a report's definitions, the capture's definitions, its listings, its extra files. */
export function catalogueOf(files: LoadedFile[]): Catalogue {
  const ranked = evidenceOf(files, 'definitions').map(({ source: { file, name }, evidence: { complete, schema, entries } }) => ({
    layer: { source: file.installed ?? name, file: name, complete, entries } satisfies Layer,
    rank: file.installed ? 0 : complete ? 1 + Number(schema === 'listing') : 3,
  }));
  const reported = leadsOf(files).flatMap(({ definitions }) => definitions.map((layer) => ({ layer, rank: 0.5 })));
  const layers = [...ranked, ...reported].toSorted((a, b) => a.rank - b.rank).map(({ layer }) => layer);
  return layers.length ? new Catalogue([bundledLayer, ...layers]) : bundledCatalogue;
}

/** Formulas of the user's own that refer to themselves or cannot be parsed. An input that one architecture lacks is no fault of the file. */
export function formulaDiagnostics(catalogue: Catalogue): Diagnostic[] {
  return catalogue.layers.flatMap(({ file, entries }) => {
    if (file === undefined) return [];
    const faults = entries.flatMap(({ name, line, definitions }) => {
      const results = definitions.flatMap(([archs]) => archs.map((arch) => orFault(() => catalogue.slotsOf(name, arch))));
      const fault = results.find((result) => result instanceof FormulaError && !result.message.includes('is not defined'));
      return fault instanceof FormulaError ? [{ name, line, reason: fault.message }] : [];
    });
    return faults.slice(0, 1).map(({ name, line, reason }) =>
      toDiagnostic(
        {
          code: 'bad-formula',
          line,
          count: faults.length,
          cause: `The formula of ${name} cannot be used, since ${reason}.`,
          remedy: 'Correct it. The other definitions were read.',
        },
        file,
      ),
    );
  });
}
