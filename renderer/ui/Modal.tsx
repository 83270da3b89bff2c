import type { ReactNode } from 'react';

function show(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
}

export function Modal({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }): ReactNode {
  return (
    <dialog ref={show} aria-label={title} closedby="any" onCancel={onClose} onClose={onClose}>
      <div className="modal">
        <h2>{title}</h2>
        {children}
        <button className="plain close" aria-label="Close" onClick={onClose}>
          ×
        </button>
      </div>
    </dialog>
  );
}
