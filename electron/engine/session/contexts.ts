import type { Context } from '../query/context';
import { derivedLanes } from '../store/derivedLanes';
import { columnsIn, rowsIn, type Database } from '../store/duckdb';
import type { Stored } from '../store/manifest';
import type { Session } from './session';
import { trackProviders } from './trackProviders';

function queriesOf(database: Database, signal: AbortSignal | undefined): Context['lasting'] {
  return {
    signal,
    sql: (text, parameters) => database.query(text, { parameters, signal }),
    stream: <Row extends unknown[]>(text: string) => database.stream(text, rowsIn<Row>, signal),
    columns: (text) => database.stream(text, columnsIn, signal),
  };
}

export function contextOf({ capture, claims, options: { cache } }: Session, database: Database, signal?: AbortSignal): Context {
  const lasting = queriesOf(database, undefined);
  return {
    capture,
    trackProviders,
    ...queriesOf(database, signal),
    lasting,
    lastingSql: lasting.sql,
    async keep<Answer>(question: unknown, workOut: () => Promise<Answer>) {
      const key = cache.keyOf([capture.identity, question]);
      const kept = await cache.load<Stored & { answer: Answer }>(key);
      if (kept) return kept.answer;
      const answer = await workOut();
      // If the cache has no room, it is worked out again next time.
      await cache.make(key, async () => ({ answer })).catch(() => {});
      return answer;
    },
    async derive(identity, write) {
      const key = cache.keyOf(identity);
      const lanes = await derivedLanes(cache, key, write);
      claims.keepInUse(key);
      return lanes;
    },
  };
}
