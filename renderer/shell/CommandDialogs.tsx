import { groups } from 'd3-array';
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { includesText } from '../../shared/base/text';
import { Modal } from '../ui/Modal';
import { commandList, isEnabled, performCommand } from './commands';

const gestures = [
  { title: 'Zoom at the pointer', keys: ['Ctrl+wheel', 'pinch'] },
  { title: 'Pan', keys: ['Shift+wheel', 'Shift+drag'] },
  { title: 'Select a range', keys: ['drag'] },
  { title: 'Zoom to an event', keys: ['double-click'] },
];

function Keys({ keys = [] }: { keys?: string[] }): ReactNode {
  return (
    <span className="row">
      {keys.map((key) => (
        <kbd key={key}>{navigator.userAgent.includes('Mac') ? key.replace('Ctrl', '⌘') : key}</kbd>
      ))}
    </span>
  );
}

export function ShortcutSheet({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Modal title="Keyboard shortcuts" onClose={onClose}>
      <div className="shortcuts">
        {[
          ['Mouse', gestures] as const,
          ...groups(
            commandList.filter(({ keys }) => keys),
            ({ group }) => group,
          ),
        ].map(([group, members]) => (
          <section key={group}>
            <h3>{group}</h3>
            <ul>
              {members.map(({ title, keys }) => (
                <li key={title}>
                  {title}
                  <Keys keys={keys} />
                </li>
              ))}
            </ul>
          </section>
        ))}
      </div>
    </Modal>
  );
}

export function CommandPalette({ onClose }: { onClose(): void }): ReactNode {
  const [text, setText] = useState('');
  const [position, setPosition] = useState(0);
  const matches = commandList.filter(
    ({ id, title }) => id !== 'palette' && isEnabled(id) && text.split(' ').every((word) => includesText(title, word)),
  );

  function choose(id: string): void {
    onClose();
    // Once the dialog has given the focus back.
    setTimeout(() => performCommand(id));
  }

  function keyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!matches.length || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step) setPosition((position + step + matches.length) % matches.length);
    else choose(matches[position].id);
  }

  return (
    <Modal title="Commands" onClose={onClose}>
      <input
        type="search"
        role="combobox"
        aria-label="Command"
        aria-expanded
        aria-controls="commands"
        aria-activedescendant={matches.length ? `command-${matches[position].id}` : undefined}
        placeholder="Type a command"
        value={text}
        onKeyDown={keyDown}
        onChange={({ target }) => {
          setText(target.value);
          setPosition(0);
        }}
      />
      <ul id="commands" className="palette" role="listbox" aria-label="Commands">
        {matches.map(({ id, title, keys }, index) => (
          <li
            key={id}
            id={`command-${id}`}
            role="option"
            aria-selected={index === position}
            onClick={() => choose(id)}
            ref={index === position ? (item) => void item?.scrollIntoView({ block: 'nearest' }) : undefined}
          >
            {title}
            <Keys keys={keys} />
          </li>
        ))}
      </ul>
      {!matches.length && <p className="muted no-commands">No command matches.</p>}
    </Modal>
  );
}
