import { commandList, commands, type CommandId, type Need } from '../../shared/contract/commands';
import { timelineCommands } from '../tracks/commands';
import { holdKey, releaseKeys } from '../tracks/heldKeys';
import { travel, useHistory } from '../tracks/history';
import { useTimeline } from '../tracks/store';
import { addToCapture, closeCapture, openCapture, openPasted } from './capture';
import { runMenusWith } from './contextMenu';
import { ask } from './engine';
import { copyPicture, copyTable, pictureQuery, subjectsInSight, tableInSight } from './pictures';
import { saveViewFile } from './savedViews';
import { drawnRun, hasTracks, reportFailure, useApp, type Tab } from './store';

const show = (tab: Tab) => (): void => useApp.setState({ tab });

const actions: Record<CommandId, () => unknown> = {
  ...timelineCommands,
  openFolder: async () => openCapture(await window.desktop.request('choosePaths', 'folder')),
  openFiles: async () => openCapture(await window.desktop.request('choosePaths', 'files')),
  openRemote: () => useApp.setState({ dialog: 'remote' }),
  addFiles: async () => addToCapture(await window.desktop.request('choosePaths', 'files')),
  openSample: async () => openCapture([await ask('writeSample', {})]),
  closeCapture,
  settings: () => useApp.setState({ dialog: 'settings' }),
  exportPicture: () => useApp.setState({ dialog: 'export' }),
  exportEvents: () => useApp.setState({ dialog: 'events' }),
  copyPicture: () => copyPicture(pictureQuery(subjectsInSight()[0], { format: 'png', scale: 2 })),
  copyTable: () => copyTable(tableInSight()),
  createReport: () => useApp.setState({ dialog: 'report' }),
  saveView: saveViewFile,
  openView: async () => openCapture(await window.desktop.request('choosePaths', 'view')),
  back: () => travel('earlier'),
  forward: () => travel('later'),
  larger: () => window.desktop.request('zoomPage', 'larger'),
  smaller: () => window.desktop.request('zoomPage', 'smaller'),
  actualSize: () => window.desktop.request('zoomPage', 'actual'),
  showTimeline: show('timeline'),
  showCounters: show('counters'),
  showKernels: show('kernels'),
  showMetrics: show('metrics'),
  showPlanner: show('planner'),
  showProblems: show('problems'),
  showWaves: show('waves'),
  showCapture: show('capture'),
  showAnalysis: show('analysis'),
  showRanks: show('ranks'),
  showCompare: show('compare'),
  showSql: show('sql'),
  themeSystem: () => window.desktop.request('setTheme', 'system'),
  themeLight: () => window.desktop.request('setTheme', 'light'),
  themeDark: () => window.desktop.request('setTheme', 'dark'),
  palette: () => useApp.setState({ dialog: 'palette' }),
  shortcuts: () => useApp.setState({ dialog: 'shortcuts' }),
  search: () => document.querySelector<HTMLInputElement>('input[data-search]')?.select(),
};

const needs: Record<Need, () => unknown> = {
  capture: () => useApp.getState().capture,
  run: () => drawnRun(useApp.getState()),
  event: () => useTimeline.getState().selected,
  earlier: () => useHistory.getState().earlier.length,
  later: () => useHistory.getState().later.length,
  table: () => !useApp.getState().figure || tableInSight(),
};

export function isEnabled(id: CommandId): boolean {
  const need = commands[id].needs;
  return !need || Boolean(needs[need]());
}

export function runCommand(id: CommandId): void {
  if (id in timelineCommands && !hasTracks(useApp.getState().tab)) useApp.setState({ tab: 'timeline' });
  void (async () => actions[id]())().catch(reportFailure);
}

/** Shift is part of a letter's or a named key's chord, but not of a sign's, which it may take to type. */
function chordOf({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  if (altKey && key.startsWith('Arrow')) return `Alt+${key.slice('Arrow'.length)}`;
  const shifted = shiftKey && (key.length > 1 || /[a-z]/i.test(key));
  return `${ctrlKey || metaKey ? 'Ctrl+' : ''}${shifted ? 'Shift+' : ''}${key.length === 1 ? key.toUpperCase() : key}`;
}

function takesText(target: EventTarget | null): boolean {
  return (
    target instanceof HTMLTextAreaElement ||
    (target instanceof HTMLInputElement && ['search', 'text', 'number'].includes(target.type))
  );
}

function keepMenusInStep(): void {
  let told = '';
  const tell = (): void => {
    const disabled = commandList.map(({ id }) => id).filter((id) => !isEnabled(id));
    if (disabled.join() !== told) void window.desktop.request('disableCommands', disabled);
    told = disabled.join();
  };
  for (const store of [useApp, useTimeline, useHistory]) store.subscribe(tell);
  tell();
  runMenusWith(runCommand);
}

export function listenToCommands(): void {
  keepMenusInStep();
  window.addEventListener('mouseup', ({ button }) => {
    if (button >= 3 && !useApp.getState().dialog) runCommand(button === 3 ? 'back' : 'forward');
  });
  window.addEventListener('keydown', (event) => {
    const { dialog, tab } = useApp.getState();
    const chord = chordOf(event);
    const command = commandList.find(({ keys }) => keys?.includes(chord));
    if (!command || dialog || event.defaultPrevented || (event.altKey && /^\w$/.test(event.key))) return;
    if ((takesText(event.target) && !/Ctrl|F3/.test(chord)) || (command.id in timelineCommands && !hasTracks(tab))) return;
    event.preventDefault();
    // A step may still be on its way to the event that this key is about.
    if ((command.needs === 'event' || isEnabled(command.id)) && !holdKey(command.id, event)) runCommand(command.id);
  });
  window.addEventListener('paste', ({ target, clipboardData }) => {
    const text = clipboardData?.getData('text/plain');
    if (text && !takesText(target)) void openPasted(text);
  });
  window.addEventListener('keyup', ({ code }) => releaseKeys(code));
  window.addEventListener('blur', () => releaseKeys());
}
