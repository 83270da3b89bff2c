import type { MouseEvent } from 'react';
import type { MenuContext } from '../../shared/contract/commands';
import { useApp } from './store';

let perform: (id: string) => void = () => {};

/** The commands import the views that open menus, so they hand themselves in. */
export function performMenusWith(performCommand: typeof perform): void {
  perform = performCommand;
}

/** Opens the native menu once `prepared` has settled what it is about. A box or selected text keeps the menu for text. */
export async function showMenu(context: MenuContext, event: MouseEvent, prepared?: Promise<void>): Promise<void> {
  const { target, clientX, clientY } = event;
  const figure = context === 'figure' ? (target as Element).closest<HTMLElement>('[data-figure]') : null;
  const isText =
    target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement || getSelection()?.isCollapsed === false;
  if (event.defaultPrevented || (context === 'figure' ? !figure || isText : target instanceof HTMLInputElement)) return;
  event.preventDefault();
  useApp.setState({ hasMenu: true, figure });
  try {
    await prepared;
    const id = await window.desktop.request('showMenu', { context, x: Math.round(clientX), y: Math.round(clientY) });
    if (id) perform(id);
  } finally {
    useApp.setState(({ dialog }) => ({ hasMenu: false, figure: dialog ? figure : null }));
  }
}
