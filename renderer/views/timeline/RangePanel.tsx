import { useState, type ReactNode } from 'react';
import type { TimeRange } from '../../../shared/base/axis';
import { formatShare } from '../../../shared/base/text';
import { formatDuration, formatRange } from '../../../shared/base/timeText';
import type { EventKind } from '../../../shared/model/events';
import { useApp, useUnit } from '../../core/store';
import { useQuery } from '../../core/useQuery';
import { KindPicker, revealLongest, StatsTable, useKinds } from '../../parts/StatsTable';
import { useTimeline } from '../../timeline/following';
import { Meter } from '../../ui/widgets';

const MOSTLY_IDLE = 0.2;

/** Busy shares and statistics by name, of the selected range or else of the whole run. */
export function RangePanel({ run, range }: { run: string; range?: TimeRange }): ReactNode {
  const [wanted, setWanted] = useState<EventKind>('kernel');
  const [kinds, kind] = useKinds(wanted);
  const checked = useApp(({ health }) => health?.hasHoles);
  const gpus = useQuery('busy', { run, range, checked }).reply;
  const unit = useUnit();
  const isNarrowed = useTimeline(({ model }) => model?.isNarrowed);
  const isPieced = useTimeline(({ model }) => Boolean(model && model.unrecorded.length + model.holes.length));
  const hasGaps = useTimeline(({ model }) => Boolean(model?.folds.gaps.length)) && !isPieced;
  return (
    <section
      className="split"
      aria-label={range ? 'Selected range' : 'Whole run'}
      data-figure-note={range && `Range ${formatRange(range.fromNs, range.toNs, unit)}`}
    >
      <div className="busy-list" tabIndex={0} data-figure="GPU busy share">
        <h3>
          {range
            ? `Range ${formatRange(range.fromNs, range.toNs, unit)}`
            : `GPU busy share of ${isPieced ? 'what was recorded' : isNarrowed ? 'the work' : 'the whole run'}`}
        </h3>
        {gpus?.map(({ label, share, busyNs }) => (
          <div key={label} data-testid="gpu-busy">
            <div className="clip">{label}</div>
            <div className="row">
              <Meter share={share} />
              <strong>{formatShare(share)} busy</strong> <span className="muted">{formatDuration(busyNs, unit)}</span>
            </div>
          </div>
        ))}
        {gpus?.length === 0 && <p className="muted">This run has no kernels or copies. Add --kernel-trace to record them.</p>}
        {!range && hasGaps && gpus?.every(({ share }) => share < MOSTLY_IDLE) && (
          <p className="muted hint not-in-picture">
            Most of this run is idle. <kbd>N</kbd> and <kbd>P</kbd> jump between bursts of work, and <kbd>G</kbd> folds the gaps.
          </p>
        )}
      </div>
      <div className="fill">
        <div className="toolbar">
          <KindPicker kinds={kinds} kind={kind} onChange={setWanted} />
          <span className="muted clip">
            {range ? 'Each event counts with its time inside the range.' : 'Largest total first.'} A row leads to its longest
            event.
          </span>
        </div>
        <StatsTable
          scope={{ run, kind, range, byGrid: false, filter: '' }}
          onActivate={(row) => void revealLongest({ ...row, run, range })}
        />
      </div>
    </section>
  );
}
