// Compiling a bundle is a quarter of a short command's time. So the build compiles it, and a small file in its place starts it from that.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';

import { Script } from 'node:vm';

/** V8 ignores the code of another version, such as Electron's, and compiles the text. */
const starterOf = (name: string): string => `#!/usr/bin/env node
const { readFileSync } = require('node:fs');
const filename = __dirname + '/${name}.js';
const cachedData = readFileSync(__dirname + '/${name}.code');
new (require('node:vm').Script)(readFileSync(filename, 'utf8'), { filename, cachedData }).runInThisContext()(require, __dirname);
`;

/** Makes `NAME.js` and `NAME.code` of the bundle `NAME.cjs`, which then starts those. */
export function precompile(path: string): void {
  const stem = path.replace(/\.cjs$/, '');
  const source = `(function (require, __dirname) {${readFileSync(path, 'utf8')}\n})`;

  writeFileSync(`${stem}.js`, source);
  writeFileSync(`${stem}.code`, new Script(source).createCachedData());
  writeFileSync(path, starterOf(basename(stem)));
}
