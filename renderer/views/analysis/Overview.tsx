import { sum } from 'd3-array';
import type { ReactNode } from 'react';
import { formatShare, plural } from '../../../shared/base/text';
import { formatDuration } from '../../../shared/base/timeText';
import { causeTitles, partsOf, splitTitles, type Analysis, type Finding, type GpuTime } from '../../../shared/contract/analysis';
import type { Target } from '../../../shared/contract/common';
import { CommandLine } from '../../ui/Copy';
import { Meter } from '../../ui/widgets';
import { SplitBar } from './SplitBar';
import { show } from './store';

function Gpu({ gpu }: { gpu: GpuTime }): ReactNode {
  return (
    <div className="gpu-split" data-testid="gpu-split">
      <div className="row">
        <strong className="clip">{gpu.label}</strong>
        <span className="muted">{formatDuration(gpu.spanNs)}</span>
      </div>
      <SplitBar split={gpu} />
      <div className="legend">
        {partsOf([gpu]).map((part) => (
          <button
            key={part}
            className="plain row"
            disabled={!gpu[part]}
            title="Show the longest on the timeline"
            onClick={() => show(gpu.targets[part] ?? {})}
          >
            <span className={`swatch ${part}`} />
            {splitTitles[part]} <strong>{formatShare(gpu[part] / gpu.spanNs || 0)}</strong>{' '}
            <span className="muted">{formatDuration(gpu[part])}</span>
          </button>
        ))}
      </div>
    </div>
  );
}

function FindingCard({ finding: { title, atStakeNs, evidence, examples, nextStep, command } }: { finding: Finding }): ReactNode {
  return (
    <li className="finding">
      <div className="row">
        <h3>{title}</h3>
        <span className="spacer" />
        <span className="stake">
          up to <strong>{formatDuration(atStakeNs)}</strong>
        </span>
      </div>
      <p className="selectable">{evidence}</p>
      {examples.map(({ ns, text, target }, index) => (
        <button key={index} className="link example" onClick={() => show(target)}>
          <span>{formatDuration(ns)}</span>
          <span>{text}</span>
        </button>
      ))}
      <p className="selectable">
        <strong>Next:</strong> {nextStep}
      </p>
      {command && <CommandLine text={command} />}
    </li>
  );
}

interface SharesProps {
  title: string;
  rows: { name: string; note: string; totalNs: number; target: Target }[];
  /** If the rows are only some of the whole. */
  allNs?: number;
}

function Shares({ title, rows, allNs = sum(rows, ({ totalNs }) => totalNs) }: SharesProps): ReactNode {
  if (!allNs) return null;
  return (
    <section aria-label={title} data-figure={title}>
      <h2>{title}</h2>
      {rows.map(({ name, note, totalNs, target }) => (
        <button key={name} className="plain share" title="Show the longest on the timeline" onClick={() => show(target)}>
          <span className="clip">
            {name} <span className="muted">{note}</span>
          </span>
          <Meter share={totalNs / allNs} />
          <span>{formatShare(totalNs / allNs)}</span>
          <span className="muted">{formatDuration(totalNs)}</span>
        </button>
      ))}
    </section>
  );
}

export function Overview({
  analysis: { headline, health, gpus, findings, families, kernels, causes },
}: {
  analysis: Analysis;
}): ReactNode {
  return (
    <div className="analysis-page">
      <p className="headline selectable" data-testid="headline">
        {headline}
      </p>
      <div className="analysis-columns">
        <div>
          {health.length > 0 && (
            <section aria-label="Capture health" className="health">
              <h3>⚠ Capture health</h3>
              {health.map(({ check, text, target }) => (
                <p key={check} className="selectable">
                  {text}{' '}
                  {target && (
                    <button className="link" onClick={() => show(target)}>
                      Show
                    </button>
                  )}
                </p>
              ))}
            </section>
          )}
          <section aria-label="Findings" data-figure="Findings, by the time at stake">
            <h2>Findings, by the time at stake</h2>
            {!findings.length && <p className="muted">No rule found anything worth 1% of the time.</p>}
            <ol>
              {findings.map((finding) => (
                <FindingCard key={finding.rule} finding={finding} />
              ))}
            </ol>
          </section>
          <Shares
            title="Kernels with the most time"
            allNs={sum(families, ({ totalNs }) => totalNs)}
            rows={kernels.map((one) => ({ ...one, name: one.label, note: `${plural(one.calls, 'call')}, ${one.family}` }))}
          />
        </div>
        <div>
          {gpus.length > 0 && (
            <section aria-label="GPU time" data-figure="GPU time, from first activity to last">
              <h2>GPU time, from first activity to last</h2>
              {gpus.map((gpu) => (
                <Gpu key={gpu.agent} gpu={gpu} />
              ))}
            </section>
          )}
          <Shares
            title="Kernel time by family"
            rows={families.map((one) => ({
              ...one,
              name: one.family,
              note: plural(one.calls, 'call'),
            }))}
          />
          <Shares
            title="Idle time by cause"
            rows={causes.map((one) => ({ ...one, name: causeTitles[one.cause], note: plural(one.gaps, 'gap') }))}
          />
        </div>
      </div>
    </div>
  );
}
