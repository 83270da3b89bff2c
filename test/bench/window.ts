import { expect, type Page } from '@playwright/test';
import { quantile } from 'd3-array';
import type { Truth } from '../builders/largeTrace';
import { drawn, drawnSoFar, enginePid, launch } from '../e2e/launch';
import { colourOfName, patchOf } from '../e2e/pixels';
import { watchMemory } from './memory';
import { memoryFinding, seconds, type Finding } from './report';

/** Holds keys for a time each, and times the frames meanwhile. */
export async function frameRate(page: Page, what: string, holds: [key: string, ms: number][]): Promise<Finding> {
  const totalMs = holds.reduce((total, [, ms]) => total + ms, 0);
  const recording = page.evaluate<{ times: number[]; views: number }>(`new Promise((done) => {
    const times = [], views = new Set(), label = document.querySelector('[data-testid=view-range]');
    const frame = (time) => {
      times.push(time);
      views.add(label.textContent);
      time - times[0] < ${totalMs} ? requestAnimationFrame(frame) : done({ times, views: views.size });
    };
    requestAnimationFrame(frame);
  })`);
  for (const [key, ms] of holds) {
    await page.keyboard.down(key);
    await page.waitForTimeout(ms);
    await page.keyboard.up(key);
  }
  const { times, views } = await recording;
  const rate = (1000 * (times.length - 1)) / (times[times.length - 1] - times[0]);
  const slow = quantile(times.slice(1), 0.95, (time, index) => time - times[index]) ?? NaN;
  // A view that stood still would draw at any rate.
  return {
    what,
    measured: `${rate.toFixed(1)} frames/s; 95% within ${slow.toFixed(0)} ms`,
    target: 'at least 50 frames/s',
    met: rate >= 50 && views > times.length / 2,
  };
}

export async function* benchWindow(folder: string, truth: Truth, home: string): AsyncGenerator<Finding> {
  const { app, page } = await launch(home, [folder]);
  try {
    const startedAt = performance.now();
    const peak = watchMemory(await enginePid(app));
    await drawnSoFar(page);
    yield { what: 'Window: first events on screen', measured: seconds(performance.now() - startedAt) };
    const total = Object.values(truth.events)
      .reduce((sum, count) => sum + count)
      .toLocaleString('en-US');
    await expect(page.getByTestId('run')).toContainText(`${total} events`, { timeout: 3_600_000 });
    await drawn(page);
    await expect(page.getByRole('grid')).toHaveAttribute('aria-busy', 'false', { timeout: 600_000 });
    yield { what: 'Window: all events on screen', measured: seconds(performance.now() - startedAt) };

    await page.getByTestId('tracks').hover();
    yield await frameRate(page, 'Window: zoom in a millionfold and out', [
      ['w', 4400],
      ['s', 4400],
    ]);
    await page.keyboard.press('0');
    await frameRate(page, '', [['w', 900]]);
    yield await frameRate(page, 'Window: pan, with every lane dense', [
      ['d', 3000],
      ['a', 3000],
    ]);

    await page.keyboard.press('0');
    await page.getByLabel('Search events').fill('needle_kernel');
    await expect(page.getByTestId('matches')).toHaveText('1 match', { timeout: 60_000 });
    await page.keyboard.press('Enter');
    await expect(page.getByLabel('Selected event')).toContainText(`${truth.needleStartNs} ns`, { timeout: 60_000 });
    await drawn(page);
    const { left, right, count } = await patchOf(page, colourOfName('needle_kernel'));
    yield {
      what: 'Window: needle_kernel',
      measured: count ? `found at its time, ${Math.round(right - left)} pixels wide` : 'not drawn',
      target: 'found and seen',
      met: right - left > 10,
    };
    yield memoryFinding('Window: engine and importers', peak());
  } finally {
    await app.close();
  }
}
