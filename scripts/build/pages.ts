import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BuildOptions, build, type Metafile, type OutputFile } from 'esbuild';
import { loadedFirst } from './loaded-first.ts';
import { buildVerifyPage, CHECKER_ENTRY } from './verify-page.ts';

/** The folder of `dist` that `serve` gives out. */
export const PAGES = 'web';
/** The folder that `desk` gives out. `serve` has none of it. */
export const DESK_PAGES = 'web-desk';

const ICON = 'web/shell/icon.svg';
const LOADERS = { '.woff2': 'file', '.svg': 'copy' } as const;

/**
 * Builds each site: `index.html`, and under `assets/` files whose names hold their hashes, so that
 * a browser can keep them. Each page is a chunk of its own.
 */
export async function buildPages(root: string, shared: BuildOptions): Promise<Metafile[]> {
  return [await buildExplorer(root, shared), await buildDesk(root, shared)];
}

async function buildExplorer(root: string, shared: BuildOptions): Promise<Metafile> {
  const folder = join(root, 'dist', PAGES);
  const { outputFiles, metafile } = await build({
    ...splitInto(folder, shared),
    // In one build, so that a page and its worker fetch what they share only once.
    entryPoints: { main: 'web/main.tsx', checker: CHECKER_ENTRY, icon: ICON },
    plugins: [
      ...(shared.plugins ?? []),
      loadedFirst(root, CHECKER_ENTRY, 'src/assurance'),
      loadedFirst(root, 'web/record/body.tsx', 'web/record/kinds'),
    ],
    define: { CHECKER_SCRIPT: 'undefined' },
    // The package's usual build needs Node's Buffer.
    alias: { ...shared.alias, 'csv-stringify/sync': 'csv-stringify/browser/esm/sync' },
    loader: LOADERS,
  });
  const verifyPage = await buildVerifyPage(shared);

  const sources = {
    frame: join(root, 'web/index.html'),
    routes: join(root, 'web/shell/routes.ts'),
  };
  await writeSite(folder, sources, outputFiles);
  writeFileSync(join(folder, 'verify.html'), verifyPage);
  return metafile;
}

async function buildDesk(root: string, shared: BuildOptions): Promise<Metafile> {
  const folder = join(root, 'dist', DESK_PAGES);
  const { outputFiles, metafile } = await build({
    ...splitInto(folder, shared),
    entryPoints: { main: 'web/desk/main.tsx', icon: ICON },
    loader: LOADERS,
  });
  const source = join(root, 'web/desk');
  const sources = { frame: join(source, 'index.html'), routes: join(source, 'routes.ts') };
  await writeSite(folder, sources, outputFiles);
  return metafile;
}

function splitInto(folder: string, shared: BuildOptions) {
  return {
    ...shared,
    outdir: join(folder, 'assets'),
    publicPath: '/assets',
    entryNames: '[name]-[hash]',
    splitting: true,
    metafile: true,
    write: false,
  } as const;
}

async function writeSite(
  folder: string,
  sources: { frame: string; routes: string },
  files: readonly OutputFile[],
): Promise<void> {
  const names = files.map(({ path }) => basename(path));
  const pathOf = (pattern: RegExp) => `/assets/${names.find((name) => pattern.test(name))}`;
  const assets = [
    `<link rel="icon" href="${pathOf(/^icon-.*\.svg$/)}">`,
    `<link rel="stylesheet" href="${pathOf(/^main-.*\.css$/)}">`,
    `<script type="module" src="${pathOf(/^main-.*\.js$/)}"></script>`,
  ];
  const page = readFileSync(sources.frame, 'utf8')
    .replace('<!-- assets -->', assets.join(''))
    .replace('%CHECKER%', pathOf(/^checker-.*\.js$/));
  const paths = await pagePaths(sources.routes);

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, 'assets'), { recursive: true });
  writeFileSync(join(folder, 'index.html'), page);
  writeFileSync(join(folder, 'paths.json'), JSON.stringify(paths));
  for (const { path, contents } of files) {
    // The entry's stylesheet already holds those of all the chunks.
    const isRepeated = path.endsWith('.css') && !basename(path).startsWith('main-');
    if (!isRepeated) writeFileSync(path, contents);
  }
}

/** By these a server knows a page from a path that has none. */
async function pagePaths(routes: string): Promise<string[]> {
  const { ROUTES } = await import(pathToFileURL(routes).href);
  return (ROUTES as { path: string }[]).map(({ path }) => path);
}
