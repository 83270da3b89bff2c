import './ranks.css';
import type { ReactNode } from 'react';
import { formatRange } from '../../../shared/base/timeText';
import type { Ranks } from '../../../shared/contract/ranks';
import { describeClocks } from '../../../shared/present/clocks';
import { useApp } from '../../core/store';
import { useQuery } from '../../core/useQuery';
import { revealTarget } from '../../parts/links';
import { useTimeline } from '../../timeline/following';
import { PageButtons } from '../../ui/PageButtons';
import { HeatMap } from './HeatMap';
import { HostClocks } from './HostClocks';
import { openRank, pages, useRanks, type PageName } from './store';
import { CollectiveTable, RankTable } from './Tables';

const BUCKETS = 400;

const contents: Record<PageName, (props: { ranks: Ranks }) => ReactNode> = {
  heat: HeatMap,
  ranks: RankTable,
  collectives: CollectiveTable,
  hosts: HostClocks,
};

function Verdict({ ranks: { headline, slow, rows, range, mismatches, notes, clocks } }: { ranks: Ranks }): ReactNode {
  const isUnaligned = clocks.some(({ method }) => method === 'unaligned');
  return (
    <div className="ranks-verdict selectable">
      <p className="verdict-headline" data-testid="verdict">
        {headline}{' '}
        {slow.length > 0 && (
          <button className="link" onClick={() => openRank(rows[slow[0]], range)}>
            Open its tracks
          </button>
        )}
      </p>
      <p className="muted">
        {clocks.length > 1 && (
          <button className={isUnaligned ? 'link caution' : 'link'} onClick={() => useRanks.setState({ page: 'hosts' })}>
            {isUnaligned && '⚠ '}
            {describeClocks(clocks)}.
          </button>
        )}{' '}
        {notes.join(' ')}
      </p>
      {mismatches.length > 0 && (
        <section className="mismatches" aria-label="Mismatches" tabIndex={0}>
          <h3 className="caution">⚠ The ranks’ sequences of collectives do not match</h3>
          {mismatches.map(({ text, target }) => (
            <p key={text}>
              {text}{' '}
              {(target.event ?? target.range) && (
                <button className="link" onClick={() => revealTarget(target)}>
                  Show
                </button>
              )}
            </p>
          ))}
        </section>
      )}
    </div>
  );
}

export function RanksView({ run }: { run: string }): ReactNode {
  const page = useRanks((state) => state.page);
  const range = useTimeline((state) => (state.model?.run === run ? state.range : null)) ?? undefined;
  const isRead = useApp(({ capture }) => capture?.settled && !capture.provisional);
  const { reply, stale } = useQuery('ranks', isRead ? { run, range, buckets: BUCKETS } : null);
  const Content = contents[page];
  const part = range && `Range ${formatRange(range.fromNs, range.toNs)}`;
  if (!reply)
    return <div className="empty muted">{isRead ? 'Matching the ranks…' : 'The ranks are matched when all files are read.'}</div>;
  const wholeRun = range && <button onClick={() => useTimeline.setState({ range: null })}>Whole run</button>;
  if ('refusal' in reply)
    return (
      <div className="empty">
        {reply.refusal} {wholeRun}
      </div>
    );
  return (
    <div
      className="fill ranks"
      aria-busy={stale}
      data-figure-note={[part, describeClocks(reply.clocks)].filter(Boolean).join(' · ')}
    >
      <div className="toolbar">
        <PageButtons titles={pages} page={page} onChoose={(chosenPage) => useRanks.setState({ page: chosenPage })} />
        <span className="spacer" />
        <span className="muted clip">{part ?? 'The whole run. Select a range on the timeline to look at only that.'}</span>
        {wholeRun}
      </div>
      <Verdict ranks={reply} />
      <Content ranks={reply} />
    </div>
  );
}
