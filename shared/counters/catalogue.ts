import type { CounterDefinition } from '../contract/counters';

/** Each counter's definitions, each with the architectures that share it. */
export interface CatalogueTable {
  version: string;
  counters: Record<string, [archs: string[], definition: CounterDefinition][]>;
}

export const MIXED_BLOCK = 'Derived';
export const CONSTANT_BLOCK = 'Constants';
export const OTHER_BLOCK = 'Other';

/** Which counters each architecture defines, and how. */
export class Catalogue {
  readonly version: string;
  private readonly counters: Map<string, CatalogueTable['counters'][string]>;
  private readonly archs: Set<string>;
  private readonly blocks = new Map<string, Set<string>>();

  constructor({ version, counters }: CatalogueTable) {
    this.version = version;
    this.counters = new Map(Object.entries(counters));
    this.archs = new Set([...this.counters.values()].flatMap((definitions) => definitions.flatMap(([archs]) => archs)));
  }

  knows(arch: string): boolean {
    return this.archs.has(arch);
  }

  definition(name: string, arch: string): CounterDefinition | undefined {
    return this.counters.get(name)?.find(([archs]) => archs.includes(arch))?.[1];
  }

  namesOf(arch: string): string[] {
    return [...this.counters.keys()].filter((name) => this.definition(name, arch));
  }

  /** A derived counter belongs to a block if all of its inputs do. */
  blockOf(name: string): string {
    if (!this.counters.has(name)) return /^(SQ|TA|TD|TCP|TCC|TCA|CPC|CPF|SPI|GRBM|GL2C|GDS)C?_/.exec(name)?.[1] ?? OTHER_BLOCK;
    const blocks = this.inputBlocks(name);
    // RDNA calls its L2 cache GL2C, and a formula that has both spellings reads one block.
    const [block = CONSTANT_BLOCK, ...others] = [...blocks].filter((one) => one !== 'GL2C' || !blocks.has('TCC'));
    return others.length ? MIXED_BLOCK : block;
  }

  private inputBlocks(name: string): Set<string> {
    let blocks = this.blocks.get(name);
    if (blocks) return blocks;
    // Entered before it is filled, so that a formula that refers to itself ends.
    this.blocks.set(name, (blocks = new Set()));
    for (const [, definition] of this.counters.get(name) ?? []) {
      if ('block' in definition) blocks.add(definition.block);
      else
        for (const input of definition.expression.match(/[A-Za-z_]\w*/g) ?? [])
          for (const block of this.inputBlocks(input)) blocks.add(block);
    }
    return blocks;
  }
}
