import type { DesktopQuery } from '../../shared/contract/desktop';
import type { TargetKind } from '../../shared/contract/export';
import { ask } from './engine';
import { notify } from './notices';

/** Asks where, and writes there unless that would harm a capture. */
export async function saveFile(
  name: string,
  format: DesktopQuery<'chooseTarget'>['format'],
  kind: TargetKind,
  content: string | Uint8Array,
): Promise<void> {
  const path = await window.desktop.request('chooseTarget', { name, format });
  if (!path) return;
  const refused = await ask('checkTarget', { path, kind });
  if (refused) return notify(refused.refusal, 'error');
  await window.desktop.request(
    'saveChosen',
    typeof content === 'string' ? new TextEncoder().encode(content) : new Uint8Array(content),
  );
  notify(`Saved ${path}`);
}
