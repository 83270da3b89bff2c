import { Menu, type MenuItemConstructorOptions } from 'electron';
import { commandList, type CommandInfo } from '../../shared/contract/commands';
import type { DesktopEvent, Settings } from '../../shared/contract/desktop';

const isMac = process.platform === 'darwin';

export function setMenu({ recent }: Settings, send: (event: DesktopEvent) => void): void {
  const itemsOf = (menu: CommandInfo['menu']): MenuItemConstructorOptions[] =>
    commandList
      .filter((command) => command.menu === menu)
      .map(({ id, title, keys }) => ({
        id,
        label: title,
        // The page handles keys, since it knows when one is being typed into a box. macOS would take a bare letter regardless.
        accelerator: isMac && !keys?.[0].startsWith('Ctrl') ? undefined : keys?.[0].replace('Ctrl', 'CmdOrCtrl'),
        registerAccelerator: false,
        click: () => send({ type: 'command', id }),
      }));
  const recentItems = recent.map((paths) => ({
    label: (paths[0] + (paths.length > 1 ? ` and ${paths.length - 1} more` : '')).replaceAll('&', '&&'),
    click: () => send({ type: 'open', paths }),
  }));
  const separator = { type: 'separator' } as const;
  const template: MenuItemConstructorOptions[] = [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        ...itemsOf('File').toSpliced(2, 0, {
          id: 'recent',
          label: 'Open recent',
          enabled: recent.length > 0,
          submenu: recentItems,
        }),
        separator,
        { role: 'quit' },
      ],
    },
    { role: 'editMenu' },
    { label: '&View', submenu: [...itemsOf('View'), separator, { role: 'togglefullscreen' }] },
    { label: '&Timeline', submenu: itemsOf('Timeline') },
    { label: '&Help', submenu: itemsOf('Help') },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
