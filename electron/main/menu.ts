import { groups } from 'd3-array';
import { Menu, type BrowserWindow, type MenuItemConstructorOptions } from 'electron';
import { allCommands, type Command, type MenuContext } from '../../shared/contract/commands';
import type { DesktopEvent, DesktopQuery, Settings } from '../../shared/contract/desktop';

const isMac = process.platform === 'darwin';
const separator = { type: 'separator' } as const;

/** The native menus of a window. */
export class Menus {
  private readonly window: BrowserWindow;
  private readonly send: (event: DesktopEvent) => void;
  private commands = allCommands([]);
  private disabled = new Set<string>();

  constructor(window: BrowserWindow, send: (event: DesktopEvent) => void) {
    this.window = window;
    this.send = send;
    // The page has its own menus for tracks and figures. This one is for text.
    window.webContents.on('context-menu', (_, { isEditable, selectionText }) => {
      const roles = isEditable ? (['undo', 'cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
      if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
    });
  }

  addViews(viewCommands: DesktopQuery<'listViews'>): void {
    this.commands = allCommands(viewCommands);
  }

  setBar({ recent }: Settings): void {
    const itemsOf = (menu: Command['menu']): MenuItemConstructorOptions[] =>
      this.items(
        this.commands.filter((command) => command.menu === menu),
        (id) => this.send({ type: 'command', id }),
      );
    const recentItems = recent.map((paths) => ({
      label: (paths[0] + (paths.length > 1 ? ` and ${paths.length - 1} more` : '')).replaceAll('&', '&&'),
      click: () => this.send({ type: 'open', paths }),
    }));
    const recentMenu = { id: 'recent', label: 'Open recent', enabled: recent.length > 0, submenu: recentItems };
    const template: MenuItemConstructorOptions[] = [
      ...(isMac ? [{ role: 'appMenu' } as const] : []),
      { label: '&File', submenu: [...itemsOf('File').toSpliced(3, 0, recentMenu), { role: 'quit' }] },
      { role: 'editMenu' },
      { label: '&View', submenu: [...itemsOf('View'), { role: 'togglefullscreen' }] },
      { label: '&Timeline', submenu: itemsOf('Timeline') },
      { label: '&Help', submenu: itemsOf('Help') },
    ];
    Menu.setApplicationMenu(Menu.buildFromTemplate(template));
  }

  disable(ids: string[]): void {
    this.disabled = new Set(ids);
    for (const { id } of this.commands) {
      const item = Menu.getApplicationMenu()?.getMenuItemById(id);
      if (item) item.enabled = !this.disabled.has(id);
    }
  }

  /** Offers only what applies. `x` and `y` are in the page's pixels. */
  popUp(context: MenuContext, x: number, y: number): Promise<string | undefined> {
    const { window } = this;
    const zoom = window.webContents.getZoomFactor();
    const offered = this.commands.filter(({ id, on }) => on?.includes(context) && !this.disabled.has(id));
    return new Promise((resolve) =>
      Menu.buildFromTemplate(this.items(offered, resolve)).popup({
        window,
        x: Math.round(x * zoom),
        y: Math.round(y * zoom),
        // A menu closes before its item is clicked.
        callback: () => setTimeout(() => resolve(undefined), 100),
      }),
    );
  }

  private items(some: Command[], choose: (id: string) => void): MenuItemConstructorOptions[] {
    return groups(some, ({ group }) => group).flatMap(([, members], index) => [
      ...(index ? [separator] : []),
      ...members.map(({ id, title, keys }) => ({
        id,
        label: title,
        enabled: !this.disabled.has(id),
        // The page handles keys, since it knows when one is being typed into a box. macOS would take a bare letter regardless.
        accelerator: isMac && !keys?.[0].startsWith('Ctrl') ? undefined : keys?.[0].replace('Ctrl', 'CmdOrCtrl'),
        registerAccelerator: false,
        click: () => choose(id),
      })),
    ]);
  }
}
