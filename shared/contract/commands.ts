export interface CommandInfo {
  title: string;
  menu: 'File' | 'View' | 'Timeline' | 'Help';
  /** `Ctrl` stands for Cmd on macOS. The first is the one that menus show. */
  keys?: string[];
}

/** The menus, the command palette, the shortcut sheet and the keyboard all come from this list. */
export const commands = {
  openFolder: { menu: 'File', title: 'Open folder…', keys: ['Ctrl+O'] },
  openFiles: { menu: 'File', title: 'Open files…', keys: ['Ctrl+Shift+O'] },
  addFiles: { menu: 'File', title: 'Add a log, an input file or definitions…' },
  openSample: { menu: 'File', title: 'Open the synthetic sample' },
  exportPicture: { menu: 'File', title: 'Export picture…', keys: ['Ctrl+E'] },
  exportEvents: { menu: 'File', title: 'Export events…', keys: ['Ctrl+Shift+E'] },
  copyPicture: { menu: 'File', title: 'Copy picture', keys: ['Ctrl+Shift+C'] },
  settings: { menu: 'File', title: 'Settings…', keys: ['Ctrl+,'] },
  closeCapture: { menu: 'File', title: 'Close capture', keys: ['Ctrl+W'] },

  showTimeline: { menu: 'View', title: 'Show timeline', keys: ['Ctrl+1'] },
  showCounters: { menu: 'View', title: 'Show counters', keys: ['Ctrl+2'] },
  showKernels: { menu: 'View', title: 'Show kernels', keys: ['Ctrl+3'] },
  showMetrics: { menu: 'View', title: 'Show metrics and counter values', keys: ['Ctrl+4'] },
  showPlanner: { menu: 'View', title: 'Show the pass planner', keys: ['Ctrl+5'] },
  showProblems: { menu: 'View', title: 'Show problems and files', keys: ['Ctrl+6'] },
  showWaves: { menu: 'View', title: 'Show waves and instructions', keys: ['Ctrl+7'] },
  showCapture: { menu: 'View', title: 'Show what the capture holds', keys: ['Ctrl+8'] },
  showAnalysis: { menu: 'View', title: 'Show the analysis', keys: ['Ctrl+9'] },
  showCompare: { menu: 'View', title: 'Compare runs, captures or ranges', keys: ['Ctrl+D'] },
  showSql: { menu: 'View', title: 'Show the SQL console', keys: ['Ctrl+L'] },
  themeSystem: { menu: 'View', title: 'Theme: follow the system' },
  themeLight: { menu: 'View', title: 'Theme: light' },
  themeDark: { menu: 'View', title: 'Theme: dark' },
  palette: { menu: 'View', title: 'Commands…', keys: ['Ctrl+Shift+P'] },

  search: { menu: 'Timeline', title: 'Search by name', keys: ['Ctrl+F', '/'] },
  nextMatch: { menu: 'Timeline', title: 'Next match', keys: ['F3'] },
  previousMatch: { menu: 'Timeline', title: 'Previous match', keys: ['Shift+F3'] },
  zoomIn: { menu: 'Timeline', title: 'Zoom in', keys: ['W'] },
  zoomOut: { menu: 'Timeline', title: 'Zoom out', keys: ['S'] },
  panLeft: { menu: 'Timeline', title: 'Pan left', keys: ['A'] },
  panRight: { menu: 'Timeline', title: 'Pan right', keys: ['D'] },
  fit: { menu: 'Timeline', title: 'Fit the selection, or else the run', keys: ['F'] },
  fitRun: { menu: 'Timeline', title: 'Fit the whole run', keys: ['Shift+F', '0'] },
  nextBurst: { menu: 'Timeline', title: 'Next burst of work', keys: ['N'] },
  previousBurst: { menu: 'Timeline', title: 'Previous burst of work', keys: ['P', 'Shift+N'] },
  foldGaps: { menu: 'Timeline', title: 'Fold or unfold idle gaps', keys: ['G'] },
  project: { menu: 'Timeline', title: 'Project markers onto the GPU, or not', keys: ['O'] },
  nextEvent: { menu: 'Timeline', title: 'Next event on the track', keys: ['.'] },
  previousEvent: { menu: 'Timeline', title: 'Previous event on the track', keys: [','] },
  trackBelow: { menu: 'Timeline', title: 'Nearest event on the track below', keys: ['J'] },
  trackAbove: { menu: 'Timeline', title: 'Nearest event on the track above', keys: ['K'] },
  followLaunch: { menu: 'Timeline', title: 'Follow the launch towards the GPU', keys: [']'] },
  followLaunchBack: { menu: 'Timeline', title: 'Follow the launch back to its call', keys: ['['] },
  selectView: { menu: 'Timeline', title: 'Select the visible range', keys: ['R'] },
  mark: { menu: 'Timeline', title: 'Mark or unmark the selection', keys: ['M'] },
  clearSelection: { menu: 'Timeline', title: 'Clear the selection, then the search', keys: ['Escape'] },

  shortcuts: { menu: 'Help', title: 'Keyboard shortcuts', keys: ['?'] },
} satisfies Record<string, CommandInfo>;

export type CommandId = keyof typeof commands;
export const commandList = Object.entries(commands).map(([id, info]: [string, CommandInfo]) => ({
  id: id as CommandId,
  ...info,
}));
