import { create } from 'zustand';
import { errorText } from '../../shared/model/diagnostics';
import { Abandoned } from './engine';

export interface Notice {
  text: string;
  tone: 'info' | 'error';
}

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

const INFO_LIFETIME_MS = 5000;

export function dismiss(notice: Notice): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((other) => other !== notice) }));
}

/** An error stays until it is dismissed. */
export function notify(text: string, tone: Notice['tone'] = 'info'): void {
  const notice = { text, tone };
  useNotices.setState(({ notices }) => ({ notices: [...notices.filter((other) => other.text !== text).slice(-2), notice] }));
  if (tone === 'info') setTimeout(() => dismiss(notice), INFO_LIFETIME_MS);
}

export function showFailure(error: unknown): void {
  if (!(error instanceof Abandoned)) notify(`That did not work: ${errorText(error)}`, 'error');
}
