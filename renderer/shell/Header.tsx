import type { KeyboardEvent, ReactNode } from 'react';
import { cutMiddle, plural } from '../../shared/base/text';
import { formatDuration } from '../../shared/base/timeText';
import type { CaptureState, RunInfo } from '../../shared/contract/capture';
import { totalEvents } from '../../shared/model/events';
import { ask } from '../core/engine';
import { useHistory } from '../core/history';
import { chooseRun, currentRun, HOME, useApp } from '../core/store';
import { navigate, viewAt, views } from '../core/views';
import { Icon } from '../ui/widgets';
import { performCommand } from './commands';

function describeRun({ name, spanNs, unit, events, passCount }: RunInfo, title?: string): string {
  return [
    name !== title && cutMiddle(name, 44),
    plural(totalEvents(events), 'event'),
    spanNs !== null && formatDuration(spanNs, unit),
    passCount > 1 && `${passCount} passes`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function RunPicker({ capture }: { capture: CaptureState }): ReactNode {
  const run = useApp(currentRun);
  if (!run) return null;
  if (capture.runs.length === 1)
    return (
      <span className="muted clip" data-testid="run" title={describeRun(run)}>
        {describeRun(run, capture.title)}
      </span>
    );
  return (
    <select aria-label="Run" data-testid="run" value={run.key} onChange={({ target }) => chooseRun(target.value)}>
      {capture.runs.toReversed().map((other) => (
        <option key={other.key} value={other.key}>
          run {other.id} of {capture.runs.length} · {describeRun(other)}
        </option>
      ))}
    </select>
  );
}

function Status(): ReactNode {
  const progress = useApp((state) => state.progress);
  const link = useApp(({ capture }) => capture?.link);
  if (link && link.status !== 'connected')
    return (
      <span className="watching down muted" title={`Not connected to ${link.host}`}>
        <span>not connected</span>
      </span>
    );
  if (!progress)
    return (
      <span className="watching muted" title={`New and changed files${link ? ` on ${link.host}` : ''} show by themselves`}>
        <span>watching{link && ` on ${cutMiddle(link.host, 20)}`}</span>
      </span>
    );
  const share = progress.totalBytes ? progress.doneBytes / progress.totalBytes : 0;
  return (
    <span className="row" data-testid="progress">
      <span className="muted">
        {progress.awaited ? `Waiting for ${progress.awaited}` : `Reading ${plural(progress.filesLeft, 'file')}`}
      </span>
      <progress aria-label="Reading" value={share} />
      <button onClick={() => void ask('cancelImport', {})}>Cancel</button>
    </span>
  );
}

function Steps(): ReactNode {
  const { earlier, later } = useHistory();
  return (
    <span className="steps">
      <button
        className="plain"
        aria-label="Back"
        title="Back (Alt+Left)"
        disabled={!earlier.length}
        onClick={() => performCommand('back')}
      >
        <Icon name="left" />
      </button>
      <button
        className="plain"
        aria-label="Forward"
        title="Forward (Alt+Right)"
        disabled={!later.length}
        onClick={() => performCommand('forward')}
      >
        <Icon name="right" />
      </button>
    </span>
  );
}

function moveAmongTabs({ key, altKey, currentTarget }: KeyboardEvent): void {
  const all = [...currentTarget.querySelectorAll('button')];
  const at = all.findIndex((tab) => tab === document.activeElement);
  const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % all.length, Home: 0, End: -1 }[key];
  if (next === undefined || altKey) return;
  all.at(next)?.focus();
  all.at(next)?.click();
}

function Tabs({ capture, current }: { capture: CaptureState | null; current: string }): ReactNode {
  const health = useApp((state) => state.health);
  const shown = views.filter(({ place, needs, isRelevant }) =>
    capture ? place === current || (isRelevant?.(capture) ?? true) : place === HOME || needs === 'nothing',
  );
  return (
    <div className="tabs" role="tablist" aria-label="Views" onKeyDown={moveAmongTabs}>
      {shown.map(({ place, title, tab }) => {
        const { label = !capture && place === HOME ? 'Welcome' : title, className } = (capture && tab?.(capture, health)) ?? {};
        return (
          <button
            key={place}
            role="tab"
            className={className}
            aria-selected={place === current}
            tabIndex={place === current ? 0 : -1}
            onClick={() => navigate({ place })}
          >
            {label}
          </button>
        );
      })}
    </div>
  );
}

export function Header(): ReactNode {
  const capture = useApp((state) => state.capture);
  const current = useApp((state) => state.place);
  return (
    <header className="header">
      <Steps />
      <Tabs capture={capture} current={current} />
      {capture && (
        <>
          <strong className="clip" title={capture.paths.join('\n')}>
            {capture.title}
          </strong>
          {capture.synthetic && (
            <span className="badge" title="Made-up data, not a measurement">
              synthetic
            </span>
          )}
          <RunPicker capture={capture} />
        </>
      )}
      <span className="spacer" />
      {capture && <Status />}
      {(capture || viewAt(current).sheet) && (
        <button
          aria-label="Export picture"
          title="Export a picture of this view (Ctrl+E)"
          onClick={() => performCommand('exportPicture')}
        >
          Export
        </button>
      )}
      {capture && (
        <button
          aria-label="Create bug report"
          title="Create a bug report (Ctrl+B)"
          onClick={() => performCommand('createReport')}
        >
          Report
        </button>
      )}
      <button aria-label="Keyboard shortcuts" title="Keyboard shortcuts" onClick={() => performCommand('shortcuts')}>
        ?
      </button>
    </header>
  );
}
