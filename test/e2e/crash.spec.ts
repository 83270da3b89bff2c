// Playwright cannot follow a page into a new process, so these ask the window itself.
import { fullRun } from '../builders/rocprofCsv';
import { expect, pointOn, test } from './fixtures';
import { drop, type Launched } from './launch';

const WAIT = { timeout: 20_000 };

const textOf = ({ app }: Launched): Promise<string> =>
  app.evaluate(({ BrowserWindow }) => {
    const page = BrowserWindow.getAllWindows()[0].webContents;
    const script = `document.body.innerText + [...document.querySelectorAll('input')].map(({ value }) => value)`;
    return page.isCrashed() || page.isLoading() ? '' : page.executeJavaScript(script);
  });

const killPage = ({ app }: Launched): Promise<void> =>
  app.evaluate(({ BrowserWindow }) => {
    const page = BrowserWindow.getAllWindows()[0].webContents;
    return new Promise((gone) => {
      page.once('render-process-gone', () => gone());
      process.kill(page.getOSProcessId(), 'SIGKILL');
    });
  });

test('a killed page comes back with its capture and notes, then without it, and at last asks', async ({ start, capture }) => {
  const started = await start();
  const { app, page } = started;
  await drop(page, [capture({ 70: fullRun() }, 'dropped')]);
  await page.mouse.click(...(await pointOn(page, 'queue 1 · stream 0', 0.5)));
  await expect(page.getByTestId('announcer')).toContainText('Selected kernel');
  await page.keyboard.press('Shift+M');
  await page.keyboard.type('Slow GEMM');
  await page.getByRole('listitem', { name: 'Note 1' }).getByLabel('Text').fill('Why?');
  await page.waitForTimeout(200);
  await app.evaluate(({ dialog }) => {
    dialog.showMessageBox = (_, { message }) => new Promise(() => (globalThis.asked = message));
  });

  for (const shown of [
    /window crashed, and[^]*Slow GEMM/,
    /window crashed, and[^]*Slow GEMM/,
    /dropped was closed/,
    /window crashed, and/,
  ]) {
    await killPage(started);
    await expect.poll(() => textOf(started), WAIT).toMatch(shown);
  }
  await killPage(started);
  await expect.poll(() => app.evaluate(() => globalThis.asked), WAIT).toContain('keeps crashing');
  expect(await textOf(started)).toBe('');
});
