import type { sqlRequests } from '../../../../shared/contract/sql';
import { runsOf } from '../../query/context';
import type { Feature } from '../../query/feature';
import { SqlConsole } from './console';

export const sqlFeature: Feature<typeof sqlRequests> = ({ cache }) => {
  const sqlConsole = new SqlConsole(cache.workPath());
  return {
    answers: { sql: (context, query) => sqlConsole.ask(context.capture, runsOf(context, query.run), query, context.signal) },
    release: () => sqlConsole.close(),
  };
};
