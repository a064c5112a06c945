import { isLate, timeInWords, type Routine, type Run } from '#contracts';

/** What the agent is sent for one run. `name` and `prompt` are the words themselves. */
export function runPrompt({ name, prompt, origin, schedule: { zone }, nextAt }: Routine, run: Run): string {
  const lines = [
    `This is a run of your ${origin ? 'deferred check' : 'routine'} ${JSON.stringify(name)}.`,
    `It is ${timeInWords(run.begunAt, zone)} (${zone}).`,
    isLate(run) && `It is late: it was due on ${timeInWords(run.dueAt, zone)}.`,
    run.merged && 'It stands for every due time since then.',
    origin && !nextAt && 'This is its last run.',
  ];
  return `${lines.filter(Boolean).join(' ')}\n\n${prompt}`;
}
