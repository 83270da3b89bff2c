import { useState, type ReactNode } from 'react';
import { nameRule, ruleKinds, type NameRule, type RuleKind } from '../../shared/model/nameRules';
import { useApp } from '../core/store';

function save(rules: NameRule[]): void {
  void window.desktop.request('setRules', rules);
}

/** The user's rules about what a name means. */
export function RuleSettings(): ReactNode {
  const rules = useApp(({ settings }) => settings.rules);
  const [kind, setKind] = useState<RuleKind>('collective');
  const [text, setText] = useState('');
  const { data: drafted } = nameRule.safeParse({ kind, text });
  const add = (): void => {
    if (!drafted) return;
    save([...rules.filter((rule) => rule.text !== drafted.text), drafted]);
    setText('');
  };
  return (
    <>
      <h3>Rules about names</h3>
      {rules.map((rule) => (
        <div key={rule.text} className="row">
          <span className="clip">
            A name that holds <code>{rule.text}</code> is {ruleKinds[rule.kind]}.
          </span>
          <span className="spacer" />
          <button aria-label={`Remove the rule for ${rule.text}`} onClick={() => save(rules.filter((other) => other !== rule))}>
            Remove
          </button>
        </div>
      ))}
      <div className="row">
        <input
          type="text"
          aria-label="Part of a name"
          placeholder="my_all_reduce*"
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={({ key }) => key === 'Enter' && add()}
        />
        is
        <select aria-label="What it is" value={kind} onChange={({ target }) => setKind(target.value as RuleKind)}>
          {Object.entries(ruleKinds).map(([value, title]) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </select>
        <button disabled={!drafted} onClick={add}>
          Add the rule
        </button>
      </div>
      <span className="muted">They come before the built-in rules. An event’s details say which rule decided.</span>
    </>
  );
}
