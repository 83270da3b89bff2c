import { createHash } from 'node:crypto';
import { chmodSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { dependencies } from '../package.json';
import { fontFiles } from '../shared/draw/painter';

const onNode = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  // The dependencies are the packages with native code. All others are bundled.
  external: ['electron', ...Object.keys(dependencies)],
  // Electron's loader finds a package inside an archive only through require.
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
} satisfies Parameters<typeof build>[0];

await Promise.all([
  build({ ...onNode, entryPoints: { cli: 'electron/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  build({
    ...onNode,
    entryPoints: {
      importer: 'electron/engine/import/importer.ts',
      partReader: 'electron/engine/import/partReader.ts',
      main: 'electron/main/main.ts',
      engine: 'electron/main/engineProcess.ts',
      preload: 'electron/preload/preload.ts',
    },
  }),
  build({
    entryPoints: { app: 'renderer/app/main.tsx' },
    bundle: true,
    minify: true,
    target: 'chrome140',
    outdir: 'dist/renderer',
    define: { 'process.env.NODE_ENV': '"production"' },
    logLevel: 'warning',
  }),
]);
// Two builds of one version can differ in what they ask and answer, and must then not talk over ssh.
const contract = readdirSync('shared/contract')
  .toSorted()
  .map((name) => readFileSync(`shared/contract/${name}`, 'utf8').replaceAll('\r', ''));
writeFileSync('dist/contract.txt', createHash('sha256').update(contract.join('')).digest('hex').slice(0, 8));
chmodSync('dist/cli.cjs', 0o755);
copyFileSync('renderer/index.html', 'dist/renderer/index.html');
copyFileSync('node_modules/gecko-profiler-demangle/index_bg.wasm', 'dist/demangler.wasm');
copyFileSync('assets/icon.png', 'dist/renderer/icon.png');
for (const { file } of fontFiles) copyFileSync(`node_modules/@fontsource/ibm-plex-sans/files/${file}`, `dist/renderer/${file}`);
