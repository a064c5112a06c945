import { idFrom } from '#contracts';

/** Each user of chance has dice of its own, so its choices follow from the seed however the others are timed. */
export function diceFor(seed: string, user: string) {
  let throws = 0;
  const fraction = () => parseInt(idFrom(seed, user, throws++).slice(0, 8), 16) / 2 ** 32;
  return {
    chance: (share: number) => fraction() < share,
    between: (low: number, high: number) => low + fraction() * (high - low),
    pick: <T>(choices: readonly T[]) => choices[Math.floor(fraction() * choices.length)],
    shuffled: <T>(items: readonly T[]) =>
      items
        .map((item) => ({ item, place: fraction() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}

export type Dice = ReturnType<typeof diceFor>;
