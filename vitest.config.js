import { defineConfig } from 'vitest/config';

const shared = {
  setupFiles: 'test/support/setup.js',
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 20_000 } },
};

export default defineConfig({
  test: {
    projects: [
      { test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/real/**'], ...shared } },
      { test: { name: 'real', include: ['test/real/**/*.test.ts'], ...shared } },
    ],
  },
});
