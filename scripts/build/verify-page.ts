import { hash } from 'node:crypto';
import { type BuildOptions, build } from 'esbuild';

export const CHECKER_ENTRY = 'web/verify/checker-thread.ts';

/** Verify as one file, whose policy lets it run its own script and reach nothing at all. */
export async function buildVerifyPage(shared: BuildOptions): Promise<string> {
  const whole = { ...shared, format: 'iife', write: false } as const;
  const checker = await build({ ...whole, entryPoints: [CHECKER_ENTRY] });
  const { outputFiles } = await build({
    ...whole,
    entryPoints: ['web/verify/standalone.tsx'],
    loader: { '.woff2': 'dataurl', '.svg': 'dataurl' },
    define: { CHECKER_SCRIPT: JSON.stringify(checker.outputFiles[0]?.text) },
  });
  const textOf = (end: string) => outputFiles.find(({ path }) => path.endsWith(end))?.text ?? '';
  // esbuild escapes `</script`. `<!--` also changes how HTML reads a script, and is only in strings.
  const script = textOf('.js').replaceAll('<!--', '\\x3c!--');
  const style = textOf('.css');
  const allowing = (text: string) => `'sha256-${hash('sha256', text, 'base64')}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${allowing(script)}`,
    `style-src ${allowing(style)}`,
    'worker-src blob:',
    'font-src data:',
    'img-src data:',
    'media-src data:',
    "form-action 'none'",
    "base-uri 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Verify a bundle · onrecord</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript. A bundle's README.md says how to check it without.</noscript>
<script>${script}</script>
</body>
</html>
`;
}
