import { useState, type FormEvent, type ReactNode } from 'react';
import { parseRemote, withoutEndSlash } from '../../shared/model/remotePaths';
import { useApp } from '../core/store';
import { Modal } from '../ui/Modal';

export function RemoteDialog({
  title,
  onOpen,
  onClose,
}: {
  title: string;
  onOpen(paths: string[]): void;
  onClose(): void;
}): ReactNode {
  const recent = useApp(({ settings }) => settings.recent).flatMap(([path]) => (parseRemote(path) ? [path] : []));
  const [typed, setTyped] = useState(recent.at(0) ?? '');
  const [isRefused, setIsRefused] = useState(false);

  function submit(event: FormEvent): void {
    event.preventDefault();
    const path = withoutEndSlash(typed.trim());
    if (!parseRemote(path)) return setIsRefused(true);
    onClose();
    onOpen([path]);
  }

  return (
    <Modal title={title} onClose={onClose}>
      <form className="row" onSubmit={submit}>
        <input
          type="text"
          aria-label="Host and path"
          placeholder="login1:/scratch/me/traces"
          className="remote-path"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <button className="primary">Open</button>
      </form>
      <p className={isRefused ? 'caution' : 'muted'} role="status">
        Give HOST:/PATH, USER@HOST:/PATH or HOST:~/PATH. The host can be any name from your ssh configuration.
      </p>
      <p className="muted">Tracelane runs on that host through ssh, and the files stay there.</p>
    </Modal>
  );
}
