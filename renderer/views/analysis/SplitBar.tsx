import type { ReactNode } from 'react';
import { splitParts, splitTitles, type TimeSplit } from '../../../shared/contract/analysis';
import { formatDuration } from '../../../shared/time/format';

export function SplitBar({ split }: { split: TimeSplit }): ReactNode {
  return (
    <span className="split-bar">
      {splitParts
        .filter((part) => split[part] > 0)
        .map((part) => (
          <span
            key={part}
            className={part}
            style={{ flexGrow: split[part] }}
            title={`${splitTitles[part]}: ${formatDuration(split[part])}`}
          />
        ))}
    </span>
  );
}
