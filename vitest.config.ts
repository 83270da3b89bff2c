import { defineConfig } from 'vitest/config';

/** For `npm run check`: the layout, the pure logic, and one pass through the engine. */
const quick = [
  'layout',
  'importRules',
  'colours',
  'commandOutline',
  'csvScanner',
  'formula',
  'jsonStream',
  'labels',
  'lanes',
  'migrations',
  'painters',
  'queries',
  'settings',
  'time',
].map((name) => `test/unit/${name}.test.ts`);

const common = { setupFiles: 'test/unit/setup.ts', testTimeout: 60_000 };

export default defineConfig({
  test: {
    globalSetup: 'test/unit/globalSetup.ts',
    maxWorkers: 2,
    projects: [
      { test: { ...common, name: 'quick', include: quick } },
      { test: { ...common, name: 'rest', include: ['test/unit/**/*.test.ts'], exclude: quick } },
    ],
  },
});
