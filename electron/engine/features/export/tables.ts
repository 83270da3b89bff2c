import type { ExportFormat } from '../../../../shared/contract/export';
import type { Context } from '../../query/context';
import { sqlText } from '../../store/duckdb';

// The tables that DuckDB writes for an export.

/** A spreadsheet runs text that begins with one of these signs. A quote is guarded too, so that reading can undo it. */
export function guarded(format: ExportFormat, text: string): string {
  return format === 'parquet' ? text : `regexp_replace(${text}, '^([=+\\-@''\\t\\r])', '''\\1')`;
}

/** Some rows as a table `described`, whose column `d` has their fields. They reach the query as its parameter `rows`. */
export function describedBy(columns: Record<string, string>): string {
  return `described AS MATERIALIZED (SELECT unnest(from_json($rows, ${sqlText(JSON.stringify([columns]))})) AS d)`;
}

export function describedColumns(format: ExportFormat, columns: Record<string, string>): string[] {
  return Object.entries(columns).map(
    ([name, type]) => `${type === 'VARCHAR' ? guarded(format, `d."${name}"`) : `d."${name}"`} AS "${name}"`,
  );
}

export async function copyTo({ sql }: Context, format: ExportFormat, path: string, query: string, rows: object[]): Promise<void> {
  const options = format === 'parquet' ? 'parquet, COMPRESSION zstd' : 'csv, HEADER';
  await sql(`COPY (${query}) TO ${sqlText(path)} (FORMAT ${options}, USE_TMP_FILE false)`, { rows: JSON.stringify(rows) });
}
