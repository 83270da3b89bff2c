import type { ReactNode } from 'react';
import { chooseRun } from './capture';
import { ask } from './engine';
import { dismiss, useApp } from './store';

/** What the user must know about the state of the capture, whichever view is in front. */
export function Banners(): ReactNode {
  const capture = useApp((state) => state.capture);
  const offered = useApp(({ offeredRun }) => capture?.runs.find(({ key }) => key === offeredRun));
  return (
    <div role="status">
      {capture?.cancelled ? (
        <div className="banner">
          Reading was cancelled, so events are missing and totals are too low.
          <button onClick={() => void ask('resumeImport', {})}>Resume</button>
        </div>
      ) : (
        capture?.provisional && (
          <div className="banner">Provisional: large files show only their first events until they have been read.</div>
        )
      )}
      {offered && (
        <div className="banner">
          A new run has appeared: {offered.name}
          <button className="primary" onClick={() => chooseRun(offered.key)}>
            Open it
          </button>
          <button onClick={() => useApp.setState({ offeredRun: null })}>Not now</button>
        </div>
      )}
    </div>
  );
}

export function Notices(): ReactNode {
  const notices = useApp((state) => state.notices);
  return (
    <div className="notices" role="alert">
      {notices.map((notice) => (
        <div key={notice.text} className={`notice ${notice.tone}`}>
          <span>{notice.text}</span>
          <button className="plain" aria-label="Dismiss" onClick={() => dismiss(notice)}>
            ×
          </button>
        </div>
      ))}
    </div>
  );
}
