// npm runs scripts in the project's folder. The user's paths are relative to the one that they typed the command in.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const cli = pathToFileURL(resolve('dist/cli.cjs')).href;
process.chdir(process.env.INIT_CWD ?? '.');
await import(cli);
