import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

/** Tests name the source and get its built form, which Node runs faster than Vitest, and which the command uses too. */
const built = {
  find: /^(?:\.\.\/)+src\/(.*)\.ts$/,
  replacement: `${fileURLToPath(new URL('dist', import.meta.url))}/$1.js`,
};

const shared = {
  setupFiles: 'test/support/setup.js',
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 20_000 } },
};

export default defineConfig({
  test: {
    // Tests mostly wait for other processes, so even two cores are better used by two workers.
    maxWorkers: '100%',
    projects: [
      {
        resolve: { alias: [built] },
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/real/**', 'test/agents/**'],
          ...shared,
          // Files share a process, and with it the loaded libraries and the product's workers.
          isolate: false,
          server: { deps: { external: [/\/dist\//] } },
          env: { TEST_IN_PROCESS: '1' },
        },
      },
      { test: { name: 'real', include: ['test/real/**/*.test.ts'], ...shared } },
      {
        test: {
          name: 'agents',
          include: ['test/agents/*.test.ts'],
          ...shared,
          testTimeout: 200_000,
          hookTimeout: 200_000,
        },
      },
    ],
  },
});
