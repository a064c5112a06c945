/** A stretch of time in which a person drove a computer. The last has no end while they still do. */
export interface Spell {
  from: string;
  to?: string;
}

export const timeDriven = (spells: Spell[], since: Date, now: Date): number =>
  spells.reduce((sum, { from, to }) => {
    const end = to ? Date.parse(to) : now.getTime();
    return sum + Math.max(0, end - Math.max(Date.parse(from), since.getTime()));
  }, 0);
