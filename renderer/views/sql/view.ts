import type { View } from '../../core/views';
import { SqlView } from './SqlView';

export const sqlView = {
  place: 'sql',
  title: 'SQL',
  command: 'Show the SQL console',
  key: 'Ctrl+L',
  needs: 'run',
  Page: SqlView,
} as const satisfies View;
