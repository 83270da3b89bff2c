import type { Context } from '../query/context';
import { derivedLanes } from '../store/derivedLanes';
import { columnsIn, rowsIn, type Database } from '../store/duckdb';
import type { Session } from './session';
import { trackProviders } from './trackProviders';

export function contextOf({ capture, claims, options: { cache } }: Session, database: Database, signal?: AbortSignal): Context {
  return {
    capture,
    signal,
    trackProviders,
    sql: (text, parameters) => database.query(text, { parameters, signal }),
    lastingSql: (text, parameters) => database.query(text, { parameters }),
    stream: <Row extends unknown[]>(text: string) => database.stream(text, rowsIn<Row>, signal),
    columns: (text) => database.stream(text, columnsIn, signal),
    lastingColumns: (text) => database.stream(text, columnsIn),
    async derive(identity, write) {
      const key = cache.keyOf(identity);
      const lanes = await derivedLanes(cache, key, write);
      claims.keepInUse(key);
      return lanes;
    },
  };
}
