import './analysis.css';
import type { ReactNode } from 'react';
import { formatRange } from '../../../shared/base/timeText';
import type { Analysis } from '../../../shared/contract/analysis';
import { useApp, useUnit } from '../../core/store';
import { useQuery } from '../../core/useQuery';
import { PageButtons } from '../../ui/PageButtons';
import { FlameGraph } from './FlameGraph';
import { LaunchCharts } from './LaunchCharts';
import { Overview } from './Overview';
import { analyseWholeRun, pages, useAnalysedRange, useAnalysis, type PageName } from './store';
import { CollectiveTable, GapTable, StepTable } from './Tables';

const contents: Record<PageName, (props: { analysis: Analysis }) => ReactNode> = {
  overview: Overview,
  gaps: GapTable,
  steps: StepTable,
  flame: FlameGraph,
  collectives: CollectiveTable,
  launches: LaunchCharts,
};

export function AnalysisView({ run }: { run: string }): ReactNode {
  const { page, step } = useAnalysis();
  const range = useAnalysedRange();
  const unit = useUnit();
  // The first events of a large file would give figures that look final.
  const isPartial = useApp(({ capture }) => Boolean(capture?.provisional) || !capture?.settled);
  const { reply, stale } = useQuery('analysis', isPartial ? null : { run, range, step });
  const Content = contents[page];
  return (
    <>
      <div className="toolbar">
        <PageButtons titles={pages} page={page} onChoose={(chosenPage) => useAnalysis.setState({ page: chosenPage })} />
        <span className="spacer" />
        {reply && stale && <span className="muted">Analysing…</span>}
        <span className="muted clip" data-testid="analysed">
          {range
            ? `Range ${formatRange(range.fromNs, range.toNs, unit)}`
            : 'The whole run. Select a range on the timeline to analyse only that.'}
        </span>
        {range && <button onClick={analyseWholeRun}>Whole run</button>}
      </div>
      {!reply ? (
        <div className="empty muted">{isPartial ? 'The analysis begins when all files are read.' : 'Analysing…'}</div>
      ) : 'refusal' in reply ? (
        <div className="empty selectable">{[...(reply.health ?? []).map(({ text }) => text), reply.refusal].join(' ')}</div>
      ) : (
        <div
          className="fill analysis"
          aria-busy={stale}
          data-figure-note={range && `Range ${formatRange(range.fromNs, range.toNs, unit)}`}
        >
          <Content analysis={reply} />
        </div>
      )}
    </>
  );
}
