import './capture.css';
import { useState, type ReactNode } from 'react';
import type { TraceInfo } from '../../../shared/contract/waves';
import { recordCommands } from '../../../shared/model/recording';
import { describeRecording } from '../../../shared/present/recording';
import { useApp } from '../../app/store';
import { useQuery } from '../../app/useQuery';
import { CommandLine } from '../../ui/Copy';
import { FileTable } from '../../ui/FileTable';
import { FactSection } from '../../ui/widgets';

function WholeRun({ traces }: { traces: TraceInfo[] }): ReactNode {
  return (
    <section className="whole-run" aria-label="What was recorded">
      <h3>Recorded: {describeRecording(traces)}</h3>
      <p>
        {traces.some(({ source }) => source === 'rgp')
          ? 'Radeon’s tools capture one frame or a range of dispatches, and often stop after some 50 ms or 1,000 dispatches, or when their buffer is full. Take several captures and drop them together to see them on one timeline.'
          : 'A thread trace holds the chosen dispatches only, on the chosen shader engines.'}{' '}
        No viewer can show what was not recorded. For every dispatch of a HIP or OpenCL program, without waves:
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
      {(shown || capture.traces.length > 0) && (
        <div className="capture-facts">
          {capture.traces.length > 0 && <WholeRun traces={capture.traces} />}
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
      <FileTable capture={capture} />
    </>
  );
}
