import { rmSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { quantile, sum } from 'd3-array';
import { clickMenu, drawn, drop, enginePid, launch } from '../e2e/launch';
import { colourOfName, patchOf } from '../e2e/pixels';
import { memoryFinding, seconds, timeFinding, type Measurement, type Subject } from './measurement';
import { watchMemory } from './memory';

/** Holds keys for a time each, and times the frames meanwhile. */
export async function frameRate(page: Page, what: string, holds: [key: string, ms: number][]): Promise<Measurement> {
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
    target: '95% within 20 ms',
    met: slow <= 20 && views > times.length / 2,
  };
}

/** Waits, frame by frame, until the tracks are drawn, and returns the page's time then. */
function drawnAt(page: Page): Promise<number> {
  return page.evaluate<number>(`new Promise(function wait(done) {
    const isDrawn = document.querySelector('[data-testid=tracks]')?.ariaBusy === 'false';
    isDrawn ? done(performance.now()) : requestAnimationFrame(() => wait(done));
  })`);
}

function upAt(page: Page): Promise<number> {
  return page.evaluate<number>("performance.getEntriesByName('first-contentful-paint')[0].startTime");
}

/** From the window's first paint. */
async function allShownMs(page: Page, { events }: Subject['truth']): Promise<number> {
  await page.getByText('watching').waitFor({ timeout: 3_600_000 });
  await expect(page.getByTestId('run')).toContainText(`${sum(Object.values(events)).toLocaleString('en-US')} events`, {
    timeout: 60_000,
  });
  await page.keyboard.press('0');
  await drawn(page);
  return (await drawnAt(page)) - (await upAt(page));
}

/** Opens a folder in a new window with an empty cache, and times it until its first events are drawn, or with `truth` all of them. */
export async function shownMs(home: string, folder: string, truth?: Subject['truth']): Promise<number> {
  const { app, page } = await launch(home, [folder]);
  try {
    return truth ? await allShownMs(page, truth) : (await drawnAt(page)) - (await upAt(page));
  } finally {
    await app.close();
    rmSync(home, { recursive: true, force: true });
  }
}

export async function* benchWindow({ name, folder, truth, limits }: Subject, home: string): AsyncGenerator<Measurement> {
  const { app, page } = await launch(home, [folder]);
  try {
    const peak = watchMemory(await enginePid(app));
    const firstMs = await drawnAt(page);

    yield timeFinding(`${name}: first events, after the window is up`, firstMs - (await upAt(page)), 1000);
    await page.getByTestId('tracks').hover();
    yield await frameRate(page, `${name}: zoom during the import`, [
      ['w', 1000],
      ['s', 1000],
    ]);
    yield { what: `${name}: all events on screen`, measured: seconds(await allShownMs(page, truth)) };
    await expect(page.getByRole('grid')).toHaveAttribute('aria-busy', 'false', { timeout: 600_000 });

    yield await frameRate(page, `${name}: zoom in a millionfold and out`, [
      ['w', 4400],
      ['s', 4400],
    ]);
    await page.keyboard.press('0');
    await frameRate(page, '', [['w', 900]]);
    yield await frameRate(page, `${name}: pan, with every lane dense`, [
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
      what: `${name}: needle_kernel`,
      measured: count ? `found at its time, ${Math.round(right - left)} pixels wide` : 'not drawn',
      target: 'found and seen',
      met: right - left > 10,
    };

    await clickMenu(app, 'closeCapture');
    await page.getByRole('tab', { name: 'Welcome' }).waitFor();
    await page.evaluate("addEventListener('drop', () => (window.droppedAt = performance.now()), true)");
    const reopened = drawnAt(page);
    await drop(page, [folder]);
    yield timeFinding(
      `${name}: reopen in the window`,
      (await reopened) - (await page.evaluate<number>('window.droppedAt')),
      limits.reopenMs,
    );
    yield memoryFinding(`${name}: engine and importers behind the window`, peak(), limits.bytes);
  } finally {
    await app.close();
  }
}
