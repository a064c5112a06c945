interface Definition {
  unit: string;
  atMost?: number;
  atLeast?: number;
}

/** Each target bounds `ours / baseline`. docs/performance.md says how each is measured. */
export const FIGURES = {
  receipt: { unit: 'ms', atMost: 3 },
  warmReply: { unit: 'ms', atMost: 2 },
  coldReply: { unit: 'ms', atMost: 2 },
  commands: { unit: 'a second', atLeast: 1.2 },
  rebuild: { unit: 'events a second', atLeast: 0.15 },
  history: { unit: 'ms', atMost: 1.3 },
  secondJob: { unit: 'ms', atMost: 0.2 },
  idleMemory: { unit: 'MiB', atMost: 1.5 },
  fiftyThreads: { unit: 'ms' },
} satisfies Record<string, Definition>;

export type FigureName = keyof typeof FIGURES;
export interface Figure {
  ours: number;
  baseline: number;
  ratio: number;
  /** For a figure that is the worst of several. */
  parts?: Record<string, Figure>;
}
export type Figures = Partial<Record<FigureName, Figure>>;

const rounded = (value: number) => Number(value.toPrecision(4));

export const figure = (ours: number, baseline: number): Figure => ({
  ours: rounded(ours),
  baseline: rounded(baseline),
  ratio: rounded(ours / baseline),
});

export const worstOf = (parts: Record<string, Figure>): Figure => ({
  ...Object.values(parts).reduce((worst, part) => (part.ratio > worst.ratio ? part : worst)),
  parts,
});

/** By nearest rank, so it is always a value that was measured. */
export const percentile = (samples: number[], share: number) =>
  samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1];

export const median = (samples: number[]) => percentile(samples, 0.5);

function verdictOn(ratio: number, { atMost, atLeast }: Definition) {
  if (atMost) return `${ratio <= atMost ? 'meets' : 'MISSES'} at most ${atMost}x`;
  if (atLeast) return `${ratio >= atLeast ? 'meets' : 'MISSES'} at least ${atLeast}x`;
  return 'no target';
}

export function linesOf(name: FigureName, measured: Figure) {
  const line = (label: string, { ours, baseline, ratio }: Figure) =>
    `${label.padEnd(14)}${ours} against ${baseline} ${FIGURES[name].unit}: ${ratio}x`;
  return [
    `${line(name, measured)}, ${verdictOn(measured.ratio, FIGURES[name])}`,
    ...Object.entries(measured.parts ?? {}).map(([label, part]) => line(`  ${label}`, part)),
  ];
}
