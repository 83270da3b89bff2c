import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/unit/**/*.test.ts'],
    globalSetup: 'test/unit/globalSetup.ts',
    setupFiles: 'test/unit/setup.ts',
    testTimeout: 60_000,
    maxWorkers: 2,
  },
});
