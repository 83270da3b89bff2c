import { basename } from 'node:path';
import { load, YAMLException } from 'js-yaml';
import type { Evidence } from '../../store/evidence';
import { yamlDefinitions } from '../common/counterDefinitions';
import type { Format } from '../common/format';
import type { Sink } from '../common/sink';
import { wholeText } from '../common/wholeText';
import { LISTING, listingDefinitions } from './listing';
import { jobRequests, textRequests } from './requests';

const DEEPEST_NESTING = 256;
const REQUESTS = 'requested counters';

/** In the order in which they are tried. */
const kinds = [
  { kind: 'listing', content: 'available counters', asks: false, test: (text: string) => LISTING.test(text) },
  {
    kind: 'yaml',
    content: 'counter definitions',
    asks: false,
    test: (text: string) => /^rocprofiler-sdk:|^[ \t]+architectures:[\s{"']*gfx/m.test(text),
  },
  {
    kind: 'yaml',
    content: REQUESTS,
    asks: true,
    test: (text: string) => /^jobs\s*:|^\s*\{\s*"jobs"\s*:/m.test(text) && /\bpmc(_groups)?["']?\s*:/.test(text),
  },
  {
    kind: 'text',
    content: REQUESTS,
    asks: true,
    test: (text: string) => /^[ \t]*pmc[ \t]*:/im.test(text) && !/^```/m.test(text),
  },
] as const;

function kindOf(head: Buffer): (typeof kinds)[number] | undefined {
  const text = new TextDecoder().decode(head);
  return text.includes('\0') ? undefined : kinds.find(({ test }) => test(text));
}

/** JSON is YAML too. */
function readYaml(text: string, fileName: string, sink: Sink): Evidence | undefined {
  try {
    const document = Object(load(text, { json: true, maxDepth: DEEPEST_NESTING, maxAliases: 10_000 })) as Record<string, unknown>;
    return Array.isArray(document.jobs)
      ? { type: 'requests', passes: jobRequests(document.jobs, text, sink) }
      : yamlDefinitions(document, text, fileName, sink);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = error.mark && error.mark.line + 1;
    if (/maxDepth|maxAliases/.test(error.reason)) {
      sink.problem({
        code: 'limit-exceeded',
        line,
        cause: 'The file passes the limit of 256 levels of nesting or 10,000 aliases, so it was not used.',
        remedy: 'Flatten it.',
      });
    } else {
      sink.problem({
        code: 'decode-failed',
        line,
        cause: `The file is not valid YAML or JSON (${error.reason.replace(/ ?["'<].*/s, '')}), so it was not used.`,
        remedy: 'Correct that line; rocprofv3 would refuse the file too.',
      });
    }
    return undefined;
  }
}

/** The files that ask for counters, define them or list them. */
export const counterFilesFormat: Format = {
  name: 'counter-files',
  recognise(head) {
    const found = kindOf(head);
    return (
      found && {
        dialect: { id: 'counter-file', title: 'counter file' },
        content: found.content,
        urgency: 2,
        asks: found.asks,
        defines: !found.asks,
      }
    );
  },
  async read(source, sink) {
    const text = await wholeText(source, sink);
    const readers = {
      listing: () => listingDefinitions(text),
      yaml: () => readYaml(text, basename(source.path), sink),
      text: (): Evidence => ({ type: 'requests', passes: textRequests(text, sink) }),
    };
    const evidence = readers[kindOf(source.head)?.kind ?? 'text']();
    if (evidence) sink.about.evidence(evidence);
  },
};
