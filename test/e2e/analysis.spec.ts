import { MS, Story, trainingStory, US } from '../builders/story';
import { answerDialogs, expect, selectedEvent, test, trackNames, viewRange } from './fixtures';
import { drawn } from './launch';

test('the analysis follows the selected range, and its figures lead to the timeline', async ({ start, capture }) => {
  const story = trainingStory()
    .marker('<b>load</b>', 300 * US, 5 * MS)
    .launch('late', 5 * MS, 5 * MS + 2 * US, 5 * MS + 100 * US);
  const { page } = await start([capture({ 70: story.records })]);
  const tab = (name: string) => page.getByRole('tab', { name }).click();
  const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).click();
  await tab('Analysis');
  await expect(page.getByTestId('headline')).toContainText('the host launched late');
  await button(/hipLaunchKernel of late.*was in <b>load<\/b> for 4.700 ms/);
  await expect(selectedEvent(page)).toContainText('late');

  await tab('Analysis');
  await button('Steps');
  await page.getByRole('row').filter({ hasText: 'step 2' }).click();
  await expect(viewRange(page)).toContainText('(320.0 µs)');
  await page.keyboard.press('r');
  await tab('Analysis');
  await expect(page.getByTestId('analysed')).toContainText('320.0 µs');
  await button('Flame graph');
  await button(/^model: /);
  await expect(page.getByTestId('flame-focus')).toContainText('model: 60.00 µs');
  await button('Show on the timeline');
  await expect(selectedEvent(page)).toContainText('model');

  await tab('Analysis');
  await expect(page.getByTestId('flame-focus')).toContainText('160.0 µs');
  await button('Whole run');
  await expect(page.getByTestId('flame-focus')).toContainText('258.0 µs');
  await button('Project onto the GPU’s tracks');
  await drawn(page);
  await expect(trackNames(page).filter({ hasText: 'Projected from launches' })).toBeVisible();
});

test('another capture is compared, a renamed kernel paired, and both timelines lined up at it', async ({ start, capture }) => {
  const runOf = (name: string, fromNs: number, lengthNs: number) =>
    new Story().marker('main', 0, MS).repeat(6, 50 * US, (story, at) => story.kernel(name, fromNs + at, fromNs + at + lengthNs))
      .records;
  const launched = await start([capture({ 70: runOf('norm_v2', 400 * US, 10 * US) })]);
  const { page } = launched;
  await page.getByRole('tab', { name: 'Compare' }).click();
  await answerDialogs(launched, capture({ 70: runOf('norm_v1', 100 * US, 20 * US) }, 'yesterday'));
  await page.getByRole('button', { name: 'Other folder…' }).first().click();
  await expect(page.getByTestId('diff-summary')).toContainText('120.0 µs to 60.00 µs (−50.0%). Of 2 kernels: 1 added and 1 gone');
  await page.getByRole('row').filter({ hasText: 'norm_v1' }).click();
  await page.getByLabel('Pair with').selectOption({ label: 'norm_v2' });
  await page.getByRole('row').filter({ hasText: 'faster' }).click();
  const [before, after] = ['before', 'after'].map((side) => page.getByRole('group', { name: `Timeline ${side}` }));
  await expect(before).toContainText('lined up at norm_v1');
  await expect(after).toContainText('lined up at norm_v2');

  const canvas = (await after.locator('canvas').boundingBox())!;
  const markers = (await after.getByText('thread 70 · markers').boundingBox())!;
  await page.mouse.click(canvas.x + 300, markers.y + 9);
  await expect(after).toContainText('lined up at main');
});

test('a query is typed, cancelled and corrected, and a row leads to its event', async ({ start, capture }) => {
  const { page } = await start([capture({ 70: trainingStory().records })]);
  await page.getByRole('tab', { name: 'SQL' }).click();
  const run = async (text: string) => {
    await page.getByLabel('Query').fill('');
    await page.getByLabel('Query').pressSequentially(text);
    await page.keyboard.press('Control+Enter');
  };
  await run('SELECT sum(hash(range)) / 2 FROM range(1000000000000000)');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await run('DROP VIEW events');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Only a query that reads');
  await run('FROM range(100000)');
  await page.getByRole('grid', { name: 'Result' }).press('End');
  await expect(page.getByRole('gridcell', { name: '99999' })).toBeVisible();
  await page.getByRole('button', { name: 'The longest dispatches' }).click();
  await page.getByRole('row').filter({ hasText: 'backward' }).first().click();
  await expect(selectedEvent(page)).toContainText('backward');
});

test('doubts reach the list of problems, and rules and groupings can be changed in the window', async ({ start, capture }) => {
  const story = new Story().repeat(6, 100 * US, (own, at) => own.launch('shuffle', at, at + 10 * US, at + 90 * US));
  story.records.kernel_trace.length = 3;
  const { page } = await start([
    capture({ 69: new Story().launch('earlier', -900 * MS, -899 * MS, -898 * MS).records, 70: story.records }),
  ]);
  const tab = (name: string) => page.getByRole('tab', { name }).click();
  await tab('1 problem');
  await expect(page.getByRole('table', { name: 'Problems' })).toContainText('No kernel was recorded for 3 launches');
  await page.getByRole('button', { name: 'Show it' }).click();
  await expect(selectedEvent(page)).toContainText('hipLaunchKernel');

  await tab('Analysis');
  await page.keyboard.press('Control+,');
  await page.getByLabel('Part of a name').fill('shuf');
  await page.getByRole('button', { name: 'Add the rule' }).click();
  await page.keyboard.press('Escape');
  await expect(page.getByTestId('headline')).toContainText('only communicating');

  await tab('Capture');
  await page.getByLabel('Grouping').selectOption('together');
  await expect(page.getByText('1 run, grouped')).toBeVisible();
});
