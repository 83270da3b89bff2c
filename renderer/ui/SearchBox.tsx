import type { ReactNode } from 'react';

interface Props {
  label: string;
  placeholder?: string;
  value: string;
  onChange(text: string): void;
}

/** The box that the search command puts the cursor in. */
export function SearchBox({ label, placeholder = label, value, onChange }: Props): ReactNode {
  return (
    <input
      type="search"
      data-search
      aria-label={label}
      placeholder={placeholder}
      size={32}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
