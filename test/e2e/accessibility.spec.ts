import { join } from 'node:path';
import type { Page } from '@playwright/test';
import axe from 'axe-core';
import { simulateJob, writeJob } from '../builders/job';
import { decodedFiles, names, rawStream, writeFiles } from '../builders/threadTrace';
import { writeTroubledWorkload } from '../builders/workload';
import { expect, test } from './fixtures';
import { clickMenu, drawn, drop } from './launch';

async function violations(page: Page): Promise<string[]> {
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
  const { violations: all } = (await page.evaluate('axe.run()')) as axe.AxeResults;
  return all
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map(({ html, any }) => `${id}: ${html.slice(0, 160)} ${any[0]?.message ?? ''}`),
    );
}

for (const theme of ['themeLight', 'themeDark'])
  test(`axe finds no serious violation in any view or dialog with ${theme}`, async ({ start, home }) => {
    test.setTimeout(180_000);
    const { app, page } = await start();
    await page.evaluate(axe.source);
    const found: string[] = [];
    const check = async (command: string | null, sign: string, ...buttons: string[]) => {
      if (command) await clickMenu(app, command);
      await page.getByText(sign).first().waitFor();
      found.push(...(await violations(page)));
      for (const name of buttons) {
        await page.getByRole('button', { name, exact: true }).click();
        found.push(...(await violations(page)));
      }
    };
    await check(theme, 'Recent captures');
    await check('openSample', 'GPU busy share');
    await drawn(page);
    for (const key of ['.', 'm', 'l']) await page.keyboard.press(key);
    await check(null, 'Recorded start');
    await check('showAnalysis', 'Findings', 'Idle gaps', 'Steps', 'Flame graph', 'Collectives', 'Launches');
    await clickMenu(app, 'showKernels');
    await page.getByRole('row').nth(1).click();
    await check(null, 'Calls by duration');
    await check('showMetrics', 'Speed of light', 'All metrics', 'Counter values');
    await check('showPlanner', 'Tick metrics');
    await check('showCompare', 'Other folder');
    await check('showSql', 'Examples', 'Run');
    await check('showCapture', 'What it is');
    await clickMenu(app, 'showTimeline');
    for (const [command, sign] of [
      ['exportPicture', 'Size in pixels'],
      ['exportEvents', 'for Perfetto'],
      ['createReport', 'What will be shared'],
      ['settings', 'Clear the cache'],
      ['openRemote', 'USER@HOST'],
      ['palette', 'Zoom in'],
      ['shortcuts', 'Mouse'],
    ]) {
      await check(command, sign);
      await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
    }

    await drop(page, [writeTroubledWorkload(join(home, 'workload'))]);
    await page.getByRole('tab', { name: /\d problems/ }).waitFor();
    await check('showProblems', 'Remedy');
    await clickMenu(app, 'showCounters');
    await page.getByRole('region', { name: 'Counter problems' }).getByRole('button', { name: 'TCC_HIT' }).first().click();
    await check(null, 'Mean per dispatch, from 0', 'Collect what is missing');
    await drop(page, [writeFiles(join(home, 'trace'), { [names.raw]: rawStream(), ...decodedFiles(names.decoded) })]);
    await page.getByRole('tab', { name: 'Waves' }).click();
    await page.getByRole('row', { name: 's_waitcnt' }).click();
    await check(null, 'Waits for');
    const { ranks } = simulateJob({ hosts: 2, ranksPerHost: 2, steps: 9, slowRank: 2 });
    await drop(page, [writeJob(join(home, 'job'), ranks.slice(1))]);
    await page.getByRole('tab', { name: 'Ranks' }).click();
    await check(null, 'The slow rank', 'Waiting by rank', 'Matched collectives', 'Host clocks');
    await page.getByRole('row', { name: 'node01' }).click();
    await check(null, 'Set by hand');
    expect([...new Set(found)]).toEqual([]);
  });
