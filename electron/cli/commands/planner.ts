import { basename, dirname, join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { plural, shellWord } from '../../../shared/base/text';
import type { Plan, PlanQuery } from '../../../shared/contract/planner';
import { metrics } from '../../../shared/metrics/metrics';
import { toDiagnostic } from '../../../shared/model/diagnostics';
import { exitStatus, print, printDiagnostics, printJson, warn } from '../common/output';
import { saveFiles, type OutputFile } from '../common/saving';
import { withCapture } from '../common/withCapture';

interface Options {
  arch: string;
  output?: string;
  definitions?: string[];
  schema?: PlanQuery['schema'];
  json?: boolean;
}

function parseOutput(path: string): string {
  if (!/\.(txt|ya?ml)$/i.test(path)) throw new InvalidArgumentError('The name must end in .txt or .yaml.');
  return path;
}

/** Without a file to write, standard output is itself a valid input file, so the rest is in comments. */
function printPlan({ passes, fewest, notes, input, extra, command }: Plan, written: string[]): void {
  const comments = [
    `${plural(passes.length, 'pass', 'passes')}${fewest ? '' : '; the search could not rule out one less'}`,
    ...passes.map(
      ({ slots }, index) => `pass ${index + 1}: ${slots.map(({ block, used, limit }) => `${block} ${used}/${limit}`).join(', ')}`,
    ),
    ...notes,
  ];
  if (written.length)
    return print(...comments, `Wrote ${written.map(shellWord).join(' and ')}. In that folder, run:`, `  ${command}`);
  print(
    ...[...comments, ...(extra ? ['This plan needs an extra-counter file too; -o writes both.'] : []), command].map(
      (line) => `# ${line}`,
    ),
    ...input.text.trimEnd().split('\n'),
  );
}

async function act(words: string[], { arch, output, definitions = [], schema, json }: Options): Promise<void> {
  const names = words.flatMap((word) => word.split(/[\s,]+/)).filter(Boolean);
  const isMetric = (name: string): boolean => metrics.some(({ id }) => id === name);
  await withCapture(definitions, {}, async ({ engine, state }) => {
    const inputName = basename(output ?? 'counters.txt');
    const format = /\.txt$/i.test(inputName) ? 'txt' : 'yaml';
    const plan = await engine.request('plan', {
      arch: arch.toLowerCase(),
      counters: names.filter((name) => !isMetric(name)),
      metrics: names.filter(isMetric),
      format,
      schema,
      inputName,
    });
    const { passes, refused, input, extra } = plan;
    if (refused.length) process.exitCode = exitStatus.wrongUsage;
    const files: OutputFile[] = [];
    if (output && !process.exitCode) {
      files.push({ path: output, kind: 'requests', content: input.text });
      if (extra) files.push({ path: join(dirname(output), extra.name), kind: 'extras', content: extra.text });
    }
    await saveFiles(engine, files);
    const refusals = refused.map(({ name, cause, remedy }) => ({
      cause: cause.includes(name) ? cause : `${name}: ${cause}`,
      remedy,
    }));
    if (json) {
      const message = refusals.map(({ cause, remedy }) => `${cause} ${remedy}`).join(' ');
      const refusal = refused.length
        ? [
            toDiagnostic(
              {
                code: 'counter-rejected',
                severity: 'error',
                count: refused.length,
                cause: message,
                remedy: 'No file was written.',
              },
              null,
            ),
          ]
        : [];
      const answer = {
        passCount: passes.length,
        passes: passes.map(({ counters }) => counters),
        slots: passes.map(({ slots }) => slots),
        fewest: plan.fewest,
        refused,
        notes: plan.notes,
      };
      return printJson({ ...answer, input: input.text, extra: extra?.text ?? null, command: plan.command }, [
        ...refusal,
        ...state.diagnostics,
      ]);
    }
    for (const { cause, remedy } of refusals) warn(`tracelane: ${cause} ${remedy}`);
    if (!refused.length)
      printPlan(
        plan,
        files.map(({ path }) => path),
      );
    printDiagnostics(state.diagnostics);
  });
}

export const planCommand: Command = new Command('plan')
  .description('the fewest passes that collect some counters, as a rocprofv3 input file')
  .argument('<COUNTER...>', 'counter names, or metric ids such as l2HitRatePct')
  .requiredOption('--arch <A>', 'such as gfx942')
  .option('-o, --output <FILE>', 'a .txt or .yaml file; an extra-counter file goes beside it', parseOutput)
  .option('--definitions <FILE>', 'your own counter definitions; can be repeated', (path: string, earlier: string[] = []) => [
    ...earlier,
    path,
  ])
  .addOption(
    new Option('--schema <SCHEMA>', 'of the extra-counter file: map for ROCm 6, list from ROCm 7').choices(['map', 'list']),
  )
  .option('--json', 'print one JSON object')
  .action(act);
