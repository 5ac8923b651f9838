import { join, relative } from 'node:path';
import type { Plugin } from 'esbuild';

/**
 * esbuild takes each `import()` for a possible start, and so cuts shared code into dozens of tiny
 * files. This tells it that whatever `folder` loads that way comes after `first`, which then stays
 * in one piece. Both are paths from `root`.
 */
export function loadedFirst(root: string, first: string, folder: string): Plugin {
  const importers = join(root, folder, '/');
  const namespace = `after:${first}`;
  return {
    name: 'loaded-first',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ kind, importer, resolveDir, path }) =>
        kind === 'dynamic-import' && importer.startsWith(importers)
          ? { path: relative(root, join(resolveDir, path)).replaceAll('\\', '/'), namespace }
          : undefined,
      );
      bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({
        contents: `import './${first}'; export * from './${path}';`,
        resolveDir: root,
      }));
    },
  };
}
