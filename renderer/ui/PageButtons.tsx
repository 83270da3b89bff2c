import type { ReactNode } from 'react';

interface Props<Page extends string> {
  titles: Record<Page, string>;
  page: Page;
  onChoose(page: Page): void;
}

export function PageButtons<Page extends string>({ titles, page, onChoose }: Props<Page>): ReactNode {
  return (Object.keys(titles) as Page[]).map((name) => (
    <button key={name} aria-pressed={name === page} onClick={() => onChoose(name)}>
      {titles[name]}
    </button>
  ));
}
