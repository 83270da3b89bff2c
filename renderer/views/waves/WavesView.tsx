import './waves.css';
import type { ReactNode } from 'react';
import { cutMiddle, formatCount, plural } from '../../../shared/base/text';
import type { EngineInfo, WaveTraceInfo } from '../../../shared/contract/waves';
import { waveStateColours } from '../../../shared/draw/theme';
import { waveStates } from '../../../shared/model/instructions';
import { recordCommands } from '../../../shared/model/recording';
import { useApp } from '../../core/store';
import { useQuery } from '../../core/useQuery';
import { TrackArea } from '../../timeline/TrackArea';
import { CommandLine } from '../../ui/Copy';
import { usePaging } from '../../ui/usePaging';
import { Swatch } from '../../ui/widgets';
import { InstructionTable } from './InstructionTable';
import { SampleTable } from './SampleTable';
import { SidePanel } from './SidePanel';
import { useWaves, useWaveTracks } from './store';
import { currentEngine, currentSamples, currentTrace, useCurrent, useSubject } from './subject';

function traceLabel({ dispatch, file, kernel, dispatchCount }: WaveTraceInfo): string {
  return [
    dispatch === null ? cutMiddle(file, 36) : `dispatch ${dispatch}`,
    dispatchCount > 1 ? plural(dispatchCount, 'dispatch', 'dispatches') : kernel,
  ]
    .filter(Boolean)
    .join(' · ');
}

function sampleNote({ engines, engineCount }: WaveTraceInfo, engine: EngineInfo): string {
  const detail = engine.detailedWaves ? ` ${formatCount(engine.detailedWaves)} here have their instructions.` : '';
  if (engines.length === engineCount) return `All ${plural(engineCount, 'shader engine')} were traced.${detail}`;
  const traced = engineCount
    ? `${engines.length} of ${plural(engineCount, 'shader engine')}`
    : plural(engines.length, 'shader engine');
  return `${traced} ${engines.length > 1 ? 'were' : 'was'} traced, so these waves ${engineCount || engines.length === 1 ? 'are' : 'may be'} a sample.${detail}`;
}

function Pickers({ chosen, waveTrace, engine }: { chosen: string; waveTrace?: WaveTraceInfo; engine?: EngineInfo }): ReactNode {
  const { waveTraces = [], sampleSets = [] } = useApp(({ capture }) => capture) ?? {};
  return (
    <div className="toolbar">
      <select
        aria-label="Trace"
        title={waveTrace?.file}
        value={chosen}
        onChange={({ target }) => useSubject.setState({ source: target.value, engine: null })}
      >
        {waveTraces.map((other) => (
          <option key={other.key} value={other.key}>
            {traceLabel(other)}
          </option>
        ))}
        {sampleSets.map(({ key, file }) => (
          <option key={key} value={key}>
            PC samples · {cutMiddle(file, 50)}
          </option>
        ))}
      </select>
      {waveTrace && engine && (
        <select
          aria-label="Shader engine"
          value={engine.run}
          onChange={({ target }) => useSubject.setState({ engine: target.value })}
        >
          {waveTrace.engines.map(({ run, number, waves }) => (
            <option key={run} value={run}>
              shader engine {number} · {plural(waves, 'wave')}
            </option>
          ))}
        </select>
      )}
      <span className="muted clip" data-testid="sample">
        {waveTrace &&
          (engine
            ? sampleNote(waveTrace, engine)
            : 'This file has totals only. Open the folder that it came from to see the waves.')}
      </span>
    </div>
  );
}

function NoInstructions({ waveTrace, hasMix }: { waveTrace: WaveTraceInfo; hasMix: boolean }): ReactNode {
  const hasDetail = waveTrace.engines.some(({ detailedWaves }) => detailedWaves);
  const why = hasDetail
    ? waveTrace.limits.withoutCode
    : hasMix
      ? 'On RDNA the tokens give only each instruction’s class, so there is a mix, and no cost by line.'
      : 'No wave ran on the one unit whose instructions are traced, or instruction tracing was off.';
  return (
    <div className="empty">
      <h3>No table of instructions</h3>
      <p className="muted">{why}</p>
    </div>
  );
}

function Panel({ waveTrace, hasTracks }: { waveTrace: WaveTraceInfo; hasTracks: boolean }): ReactNode {
  const choices = useWaves();
  const { page, onScrollTo } = usePaging();
  const { reply: table, query, stale } = useQuery('instructions', { waveTrace: waveTrace.key, ...choices, ...page });
  if (!table) return null;
  return (
    <div className="split">
      {table.rowCount ? (
        <div className="fill">
          <InstructionTable table={table} offset={query?.offset} busy={stale} onScrollTo={onScrollTo} />
          <div className="row table-foot muted">
            <label>
              <input
                type="checkbox"
                checked={choices.executedOnly}
                onChange={({ target }) => useWaves.setState({ executedOnly: target.checked })}
              />
              Only instructions that ran
            </label>
            <span className="clip">
              Cycles, summed over the detailed waves of all traced engines.
              {!table.hasText && ' Assembly text needs AMD’s decoded output; these are the encodings.'}
            </span>
          </div>
        </div>
      ) : (
        <NoInstructions waveTrace={waveTrace} hasMix={table.mix.length > 0} />
      )}
      <SidePanel table={table} hasTracks={hasTracks} />
    </div>
  );
}

function StateLegend(): ReactNode {
  return waveStates.slice(1).map((state) => (
    <span key={state} className="muted">
      <Swatch colour={waveStateColours[state]} /> {state}
    </span>
  ));
}

export function WavesView(): ReactNode {
  const waveTrace = useCurrent(currentTrace);
  const engine = useCurrent(currentEngine);
  const model = useWaveTracks((state) => state.model);
  const samples = useCurrent(currentSamples);
  if (samples)
    return (
      <>
        <Pickers chosen={samples.key} />
        <SampleTable key={samples.key} set={samples} />
      </>
    );
  if (!waveTrace)
    return (
      <div className="empty">
        <h2>This capture traces no waves</h2>
        <p>Drop an .rgp capture, or record a kernel’s thread trace:</p>
        <CommandLine text={recordCommands.threadTrace} />
      </div>
    );
  const isLoading = engine && model?.run !== engine.run;
  const hasTracks = Boolean(engine && model?.groups.length);
  const panel = <Panel key={waveTrace.key} waveTrace={waveTrace} hasTracks={hasTracks} />;
  return (
    <>
      <Pickers chosen={waveTrace.key} waveTrace={waveTrace} engine={engine} />
      {isLoading ? (
        <div className="empty muted">Preparing the waves…</div>
      ) : hasTracks && model ? (
        <TrackArea
          store={useWaveTracks}
          wholeTitle="First wave to last"
          model={model}
          tools={Boolean(engine?.detailedWaves) && <StateLegend />}
        >
          {panel}
        </TrackArea>
      ) : (
        <>
          {engine && <p className="table-note">No wave ran on this shader engine.</p>}
          {panel}
        </>
      )}
    </>
  );
}
