import type { ReactNode } from 'react';
import { formatCount, formatQuantity, formatValue } from '../../shared/base/text';
import { formatDuration, formatTime } from '../../shared/base/timeText';
import { useTracks } from './store';

const ROOM = { x: 340, y: 76 };

export function Tooltip({ left }: { left: number }): ReactNode {
  const hover = useTracks((state) => state.hover);
  const pointer = useTracks((state) => state.hover && state.pointer);
  const { width, height } = useTracks(({ size }) => size);
  const unit = useTracks(({ model }) => model?.unit);
  if (!hover || !pointer) return null;
  const { event, count, value, curve } = hover;
  const across = pointer.x + ROOM.x > width ? { right: width - pointer.x + 12 } : { left: left + pointer.x + 14 };
  const down = pointer.y + ROOM.y > height ? { bottom: height - pointer.y + 10 } : { top: pointer.y + 16 };
  return (
    <div className="tooltip" role="tooltip" style={{ ...across, ...down }}>
      <strong className="clip">{event?.label ?? curve?.name}</strong>
      {value !== undefined && <span>{curve ? formatQuantity(value, curve.unit) : `Counter value ${formatValue(value)}`}</span>}
      {curve?.description && <span className="muted description">{curve.description}</span>}
      {event && (
        <span>
          {formatDuration(event.durationNs, unit)} <span className="muted">at {formatTime(event.startNs, unit)}</span>
        </span>
      )}
      {count > 1 && (
        <span className="muted">
          The {value === undefined ? 'longest' : 'largest'} of {formatCount(count)} events here
        </span>
      )}
    </div>
  );
}
