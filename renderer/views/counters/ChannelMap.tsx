import { max, range } from 'd3-array';
import type { ReactNode } from 'react';
import { formatValue } from '../../../shared/base/text';
import type { MatrixColumn, MatrixRow } from '../../../shared/contract/counters';
import { channelOf, channelsPerXcd, familyOf } from '../../../shared/counters/names';
import { problemStates } from '../../../shared/counters/states';

interface Props {
  members: MatrixRow[];
  column: MatrixColumn;
  index: number;
  onChoose(name: string): void;
}

/** A counter's L2 channels, a row for each XCD. */
export function ChannelMap({ members, column: { arch, hardware, label: gpu }, index, onChoose }: Props): ReactNode {
  const channels = new Map(
    members.flatMap(({ name, states, totals }) => {
      const channel = channelOf(name);
      const total = totals[index];
      return channel !== undefined && (total || problemStates.includes(states[index]))
        ? [[channel, { name, state: states[index], value: total && total.sum / total.dispatches }] as const]
        : [];
    }),
  );
  if (!channels.size) return null;
  const width = channelsPerXcd(arch);
  const xcds = Math.floor((max(channels.keys()) ?? 0) / width) + 1;
  const most = max(channels.values(), ({ value }) => value) ?? 0;
  const absent = [...channels.values()].filter(({ value }) => value === null).length;
  return (
    <figure
      className="channel-map"
      aria-label="Channels by XCD"
      data-figure={`${familyOf(members[0].name)} by channel, on ${gpu}`}
    >
      <div style={{ gridTemplateColumns: `auto repeat(${width}, 1fr)` }}>
        <span />
        {range(width).map((channel) => (
          <span key={channel} className="muted">
            {channel % (width / 8) ? '' : channel}
          </span>
        ))}
        {range(xcds).flatMap((xcd) => [
          <span key={`xcd ${xcd}`} className="muted xcd">
            {xcds > 1 && `XCD ${xcd}`}
          </span>,
          ...range(xcd * width, (xcd + 1) * width).map((channel) => {
            const cell = channels.get(channel);
            if (!cell) return <span key={channel} />;
            const label = `${cell.name}: ${cell.value === null ? cell.state : formatValue(cell.value)}`;
            const background =
              cell.value === null
                ? undefined
                : `color-mix(in srgb, var(--accent) ${most ? 8 + (92 * cell.value) / most : 8}%, var(--background))`;
            return (
              <button
                key={channel}
                tabIndex={-1}
                title={label}
                aria-label={label}
                className={cell.value === null ? 'missing' : undefined}
                style={{ background }}
                onClick={() => onChoose(cell.name)}
              >
                {cell.value === null && '×'}
              </button>
            );
          }),
        ])}
      </div>
      <figcaption className="muted">
        Mean per dispatch, from 0 to {formatValue(most)} at full colour.
        {xcds === 1 && (hardware.xcds ?? 1) > 1 && ' Each channel is the sum over all XCDs.'}
        {absent > 0 && absent < channels.size && (
          <strong className="missing">
            {' '}
            {absent} of {channels.size} channels (×) are absent, so their neighbours may read double.
          </strong>
        )}
      </figcaption>
    </figure>
  );
}
