import { isLate, ROUTINE_LIMITS, timeInWords, type ReachedCap, type RoutineView, type Run } from '#contracts';
import { clip } from '#platform';
import { buttons, context, section, type Card, type Text } from './blocks.js';
import { LIMITS } from './limits.js';
import { notice } from './notices.js';
import { cancelButton, factsOf, routinePassage, titleOf } from './routines.js';
import { escaped, mention, oneLine } from './text.js';
import { exact } from './usage.js';

/** So that a list stays within what Slack takes in one message. */
const LISTED = 8;
const IN_HOME = "the Bots tab of Adjutant's App Home";

const quoted = (name: string): string => `"${titleOf({ name })}"`;
const inWords = (routine: RoutineView): string => [titleOf(routine), ...factsOf(routine)].join('\n');
const kindOf = (isCheck: boolean): string => (isCheck ? 'Check' : 'Routine');

/** Shows what is stored, whatever the model says that it did. */
export function confirmationCard(routine: RoutineView, change: string): Card<Text> {
  const heading = `${kindOf(Boolean(routine.origin))} ${change}`;
  const words = notice(`${heading}: ${inWords(routine)}`);
  const footer = routine.origin ? buttons(cancelButton(routine)) : context(`You can change it on ${IN_HOME}.`);
  return [{ ...words, blocks: [context(heading), routinePassage(routine, routine.prompt), footer] }, words];
}

export const removedNotice = (name: string, isCheck: boolean): Text =>
  notice(`${kindOf(isCheck)} ${isCheck ? 'cancelled' : 'deleted'}: ${titleOf({ name })}`);

/** Takes the place of a check's card, whose button would now do nothing. */
export function endedCheckCard(name: string): Text {
  const words = notice(`Check ended: ${titleOf({ name })}`);
  return { ...words, blocks: [context(words.text)] };
}

/** The message that a run answers under. */
export function runHeading({ name, schedule: { zone } }: RoutineView, run: Run): Text {
  const due = `${timeInWords(run.dueAt, zone)} (${zone})`;
  const when = run.requested ? 'run at your request' : isLate(run) ? `running late. It was due on ${due}` : due;
  return notice(`Routine ${quoted(name)}, ${when}.${run.merged ? ' This one run stands for all those since.' : ''}`);
}

export const newsFooter = (name: string): string => escaped(`From the check ${quoted(name)}`, LIMITS.section);

const because = (reason?: string): string => (reason ? `\n${clip(oneLine(reason), 1000)}` : '');

export function checkFailingNotice(name: string, { reason, over }: { reason?: string; over: boolean }): Text {
  const next = over
    ? 'I have given it up.'
    : 'I will keep trying, without saying this again. Type `routines` to cancel it.';
  const failed = `has failed ${ROUTINE_LIMITS.checkFailures} times in a row`;
  return notice(`:warning: The check ${quoted(name)} ${failed}.${because(reason)}\n${next}`);
}

export function pausedForFailuresNotice({ name, last }: RoutineView): Text {
  const failed = `has failed ${ROUTINE_LIMITS.routineFailures} times in a row, so I have paused it`;
  return notice(`:warning: The routine ${quoted(name)} ${failed}.${because(last?.reason)}\nResume it on ${IN_HOME}.`);
}

export const heldAtCapNotice = ({ limit, owner }: ReachedCap, timeZone: string): Text => ({
  text: `:hourglass_flowing_sand: Your daily cap (${exact(limit)} tokens) is reached, so your routines are paused. ${mention(owner)} has a card to raise it. Each that is due runs once then, or at midnight, ${timeZone}.`,
});

export const heldSignedOutNotice = (): Text =>
  notice(
    "You are signed out, so your routines are paused. Sign in from Adjutant's App Home, and each that is due runs once.",
  );

/** `here` says that these are only the checks of a thread that others read. */
export function routinesCard(all: RoutineView[], { here }: { here: boolean }): Card<Text> {
  if (!all.length) {
    const none = here ? 'You have no checks in this thread. Ask me in a direct message for the rest.' : undefined;
    return [notice(none ?? `You have no routines or checks. Ask a bot for one, or make one on ${IN_HOME}.`)];
  }
  const shown = all.slice(0, LISTED);
  const more = all.length > LISTED ? `${all.length - LISTED} more are on ${IN_HOME}.` : `Change them on ${IN_HOME}.`;
  const words = notice([...shown.map(inWords), more].join('\n\n'));
  const rows = shown.flatMap((one) => [routinePassage(one), ...(one.origin ? [buttons(cancelButton(one))] : [])]);
  const heading = section(here ? '*Your checks in this thread*' : '*Your routines and checks*');
  return [{ ...words, blocks: [heading, ...rows, context(more)] }, words];
}
