import { useEffect, useState, type ReactNode } from 'react';

const CONFIRM_MS = 1500;

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), CONFIRM_MS) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <button onClick={() => void window.desktop.request('copyText', text).then(() => setCopied(true))}>
      {copied ? 'Copied' : label}
    </button>
  );
}

export function CommandLine({ text }: { text: string }): ReactNode {
  return (
    <div className="command-line">
      <code>{text}</code>
      <CopyButton text={text} label="Copy" />
    </div>
  );
}

export function FullName({ name, demangled = name }: { name: string; demangled?: string }): ReactNode {
  return (
    <div className="full-name">
      <code data-testid="full-name">{demangled.slice(0, 20_000)}</code>
      <CopyButton text={demangled} label="Copy name" />
      {demangled !== name && <CopyButton text={name} label="Copy mangled" />}
    </div>
  );
}
