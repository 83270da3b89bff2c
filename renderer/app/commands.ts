import { commandList, type CommandId } from '../../shared/contract/commands';
import { timelineCommands } from '../tracks/commands';
import { holdKey, releaseKeys } from '../tracks/heldKeys';
import { addToCapture, closeCapture, openCapture, openPasted } from './capture';
import { ask } from './engine';
import { copyPicture } from './pictures';
import { reportFailure, useApp, type Tab } from './store';

const show = (tab: Tab) => (): void => useApp.setState({ tab });

const hasTracks = (tab: Tab): boolean => tab === 'timeline' || tab === 'waves';

const actions: Record<CommandId, () => unknown> = {
  ...timelineCommands,
  openFolder: async () => openCapture(await window.desktop.request('choosePaths', 'folder')),
  openFiles: async () => openCapture(await window.desktop.request('choosePaths', 'files')),
  addFiles: async () => addToCapture(await window.desktop.request('choosePaths', 'files')),
  openSample: async () => openCapture([await ask('writeSample', {})]),
  closeCapture,
  settings: () => useApp.setState({ dialog: 'settings' }),
  exportPicture: () => useApp.setState({ dialog: 'export' }),
  exportEvents: () => useApp.setState({ dialog: 'events' }),
  copyPicture: () => copyPicture(2),
  showTimeline: show('timeline'),
  showCounters: show('counters'),
  showKernels: show('kernels'),
  showMetrics: show('metrics'),
  showPlanner: show('planner'),
  showProblems: show('problems'),
  showWaves: show('waves'),
  showCapture: show('capture'),
  showAnalysis: show('analysis'),
  showCompare: show('compare'),
  showSql: show('sql'),
  themeSystem: () => window.desktop.request('setTheme', 'system'),
  themeLight: () => window.desktop.request('setTheme', 'light'),
  themeDark: () => window.desktop.request('setTheme', 'dark'),
  palette: () => useApp.setState({ dialog: 'palette' }),
  shortcuts: () => useApp.setState({ dialog: 'shortcuts' }),
  search: () => document.querySelector<HTMLInputElement>('input[data-search]')?.select(),
};

export function runCommand(id: CommandId): void {
  if (id in timelineCommands && !hasTracks(useApp.getState().tab)) useApp.setState({ tab: 'timeline' });
  void (async () => actions[id]())().catch(reportFailure);
}

/** Shift is part of a letter's or a named key's chord, but not of a sign's, which it may take to type. */
function chordOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const shifted = shiftKey && (key.length > 1 || /[a-z]/i.test(key));
  return `${ctrlKey || metaKey ? 'Ctrl+' : ''}${shifted ? 'Shift+' : ''}${key.length === 1 ? key.toUpperCase() : key}`;
}

function takesText(target: EventTarget | null): boolean {
  return target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && target.type === 'search');
}

export function listenToKeys(): void {
  window.addEventListener('keydown', (event) => {
    const { dialog, tab } = useApp.getState();
    const chord = chordOf(event);
    const command = commandList.find(({ keys }) => keys?.includes(chord));
    if (!command || dialog || event.defaultPrevented || (event.altKey && /^\w$/.test(event.key))) return;
    if ((takesText(event.target) && !/Ctrl|F3/.test(chord)) || (command.id in timelineCommands && !hasTracks(tab))) return;
    event.preventDefault();
    if (!holdKey(command.id, event)) runCommand(command.id);
  });
  window.addEventListener('paste', ({ target, clipboardData }) => {
    const text = clipboardData?.getData('text/plain');
    if (text && !takesText(target)) void openPasted(text);
  });
  window.addEventListener('keyup', ({ code }) => releaseKeys(code));
  window.addEventListener('blur', () => releaseKeys());
}
