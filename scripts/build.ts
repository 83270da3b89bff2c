import { buildAll } from './bundles';

await buildAll();
