import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const shared = { setupFiles: ['test/setup.ts'], hookTimeout: 120_000 };

export default defineConfig({
  test: {
    // Much of a test's time is spent waiting for a disk or a child process.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          ...shared,
          name: 'quick',
          include: ['{src,scripts,test,web}/**/*.test.ts'],
          exclude: ['test/slow/**'],
          testTimeout: 120_000,
          // It calls nobody, and reading certificates triples the time that Node takes to start.
          env: { NODE_EXTRA_CA_CERTS: '' },
        },
      },
      {
        // Browsers, a desktop, other people's programs and real installs.
        test: {
          ...shared,
          name: 'slow',
          include: ['test/slow/**/*.test.ts'],
          exclude: ['test/slow/weights/**'],
          testTimeout: 900_000,
        },
      },
      {
        // A model needs every core, and crawls if it must share one.
        test: {
          ...shared,
          name: 'weights',
          include: ['test/slow/weights/*.test.ts'],
          testTimeout: 900_000,
          fileParallelism: false,
          sequence: { groupOrder: 1 },
        },
      },
      {
        test: { ...shared, name: 'freeze', include: ['test/freeze/add.ts'], testTimeout: 120_000 },
      },
    ],
  },
});
