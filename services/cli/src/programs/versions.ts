/** The first version number in what a program prints, such as "nats-server: v2.10.27". */
export const versionIn = (text: string): number[] => /\d+(\.\d+)*/.exec(text)?.[0].split('.').map(Number) ?? [];

export function isAtLeast(version: number[], minimum: number[]): boolean {
  const differences = minimum.map((part, index) => (version[index] ?? 0) - part);
  return (differences.find((difference) => difference !== 0) ?? 0) >= 0;
}
