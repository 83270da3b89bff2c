import type { ReactNode } from 'react';
import type { EventDetails, PlacedEvent } from '../../../shared/contract/events';
import { formatBytes, formatCount, formatValue } from '../../../shared/model/text';
import { formatDuration, formatTime } from '../../../shared/time/format';
import { FullName } from '../../ui/Copy';
import { Facts, Swatch, type Fact } from '../../ui/widgets';
import { goTo } from './navigate';

const [LISTED_WORK, LISTED_COUNTERS] = [8, 30];

function Section({ title, facts }: { title: string; facts: Fact[] }): ReactNode {
  if (facts.every(([, value]) => value === undefined || value === null || value === false)) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <Facts facts={facts} />
    </section>
  );
}

function Links({ events }: { events: PlacedEvent[] }): ReactNode {
  return events.map((event) => (
    <div key={`${event.track} ${event.row}`}>
      <button className="link" onClick={() => goTo(event, true)}>
        {event.label}
      </button>
    </div>
  ));
}

function launchFacts({ event, launch: { calls, work, workCount }, launchLatencyNs }: EventDetails): Fact[] {
  const others = (events: PlacedEvent[]): PlacedEvent[] =>
    events.filter(({ track, row }) => track !== event.track || row !== event.row);
  const more = workCount - LISTED_WORK;
  const latency =
    launchLatencyNs !== null &&
    (launchLatencyNs < 0
      ? `none: started ${formatDuration(-launchLatencyNs)} before the call returned`
      : formatDuration(launchLatencyNs));
  return [
    ['Launch latency', latency],
    ['Calls', others(calls).length > 0 && <Links key="calls" events={others(calls)} />],
    [
      'Launched',
      others(work).length > 0 && (
        <div key="work">
          <Links events={work.slice(0, LISTED_WORK)} />
          {more > 0 && `and ${formatCount(more)} more`}
        </div>
      ),
    ],
  ];
}

const bytes = (count: number | undefined): string | undefined =>
  count === undefined ? undefined : count < 1024 ? `${count} B` : `${formatBytes(count)} (${formatCount(count)} B)`;

export function EventPanel({ details }: { details: EventDetails }): ReactNode {
  const { event, name, fields, counters, reversed } = details;
  const exactly = event.durationNs >= 1000 ? ` (${formatCount(event.durationNs)} ns)` : '';
  const rate =
    event.kind === 'copy' && fields.bytes && event.durationNs
      ? `${formatValue(fields.bytes / event.durationNs)} GB/s`
      : undefined;
  return (
    <section className="event-panel" aria-label="Selected event">
      <div className="row" aria-live="polite">
        <Swatch name={name} />
        <h2 className="clip">{event.label}</h2>
        <span className="muted clip">
          {event.kind} · {details.place}
        </span>
      </div>
      <FullName name={name} />
      <div className="event-facts">
        <Section
          title="Time"
          facts={[
            ['Duration', reversed ? 'unknown: it ends before it starts' : formatDuration(event.durationNs) + exactly],
            ['Start', formatTime(event.startNs)],
            ['End', !reversed && formatTime(event.startNs + event.durationNs)],
            ['Recorded start', `${event.startTicks} ns`],
          ]}
        />
        <Section
          title="Resources"
          facts={[
            ['Grid', fields.grid],
            ['Workgroup', fields.workgroup],
            ['VGPRs', fields.vgprs],
            ['Accum. VGPRs', fields.accumVgprs],
            ['SGPRs', fields.sgprs],
            ['LDS', bytes(fields.ldsBytes)],
            ['Scratch', bytes(fields.scratchBytes)],
            ['From', fields.source],
            ['To', fields.destination],
            ['Agent', fields.agent],
            ['Size', bytes(fields.bytes)],
            ['Rate', rate],
            ['Address', fields.address],
            ['Stream', fields.stream],
          ]}
        />
        <Section title="Launch" facts={launchFacts(details)} />
        <Section title="Arguments" facts={fields.arguments ?? []} />
        <Section
          title="Counters"
          facts={[
            ...counters
              .slice(0, LISTED_COUNTERS)
              .map(({ name: counter, value, pass }): Fact => [
                pass === null ? counter : `${counter} (${pass})`,
                formatValue(value),
              ]),
            ['More', counters.length > LISTED_COUNTERS && `${formatCount(counters.length - LISTED_COUNTERS)}, under Metrics`],
          ]}
        />
        <Section
          title="Record"
          facts={[
            ['Renamed to', fields.renamedTo],
            ['Dispatch', details.dispatch],
            ['Correlation', details.correlation],
            ['Thread', details.thread],
            ['File', details.file],
          ]}
        />
      </div>
    </section>
  );
}
