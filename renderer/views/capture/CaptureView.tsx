import { GroupingChoice } from './GroupingChoice';
import { ListedKernels } from './ListedKernels';
import './capture.css';
import { useState, type ReactNode } from 'react';
import type { WaveTraceInfo } from '../../../shared/contract/waves';
import { recordCommands } from '../../../shared/model/recording';
import { describeRecording } from '../../../shared/present/recording';
import { useApp } from '../../core/store';
import { useQuery } from '../../core/useQuery';
import { FileTable } from '../../parts/FileTable';
import { CommandLine } from '../../ui/Copy';
import { FactSection } from '../../ui/widgets';

function WholeRun({ waveTraces }: { waveTraces: WaveTraceInfo[] }): ReactNode {
  return (
    <section className="whole-run" aria-label="What was recorded">
      <h3>Recorded: {describeRecording(waveTraces)}</h3>
      <p>
        {[...new Set(waveTraces.map(({ limits }) => limits.extent))].join(' ')} No viewer can show what was not recorded. For
        every dispatch of a HIP or OpenCL program, without waves:
      </p>
      <CommandLine text={recordCommands.trace} />
    </section>
  );
}

/** What the files say of the machine and the recording, and what became of each file. */
export function CaptureView(): ReactNode {
  const capture = useApp((state) => state.capture);
  const [file, setFile] = useState<string | null>(null);
  const { files = [], shown } = useQuery('facts', { file }).reply ?? {};
  if (!capture) return null;
  return (
    <>
      <GroupingChoice capture={capture} />
      {(shown || capture.waveTraces.length > 0) && (
        <div className="capture-facts">
          {capture.waveTraces.length > 0 && <WholeRun waveTraces={capture.waveTraces} />}
          {files.length > 1 && (
            <select aria-label="Described file" value={shown?.file} onChange={({ target }) => setFile(target.value)}>
              {files.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          )}
          <div className="fact-sections">
            {shown?.sections.map(({ title, facts }) => (
              <FactSection key={title} title={title} facts={facts.map(([label, value]) => [label, value])} />
            ))}
          </div>
        </div>
      )}
      {capture.hasListedKernels && <ListedKernels />}
      <FileTable capture={capture} />
    </>
  );
}
