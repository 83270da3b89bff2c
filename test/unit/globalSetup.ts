// The tests start importers and commands from dist/, so it is built before every run.
import { buildAll } from '../../scripts/bundles';

export default async function setup(project) {
  await buildAll();
  project.onTestsRerun(buildAll);
}
