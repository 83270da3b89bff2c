import type { ReactNode } from 'react';
import { formatDuration } from '../../../shared/base/timeText';
import { splitParts, splitTitles, type TimeSplit } from '../../../shared/contract/analysis';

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
