import type { KnownBlock } from '@slack/types';
import type { ApprovalView, AskedQuestion, GivenAnswer, GivenAnswers } from '#contracts';
import { clip } from '#platform';
import { isListed, isNumbered, labelsOf, oneTap } from '../questions/choices.js';
import { button, buttons, context, plainPassage, richText, section, span } from './blocks.js';
import type { Card, Passage, Text } from './blocks.js';
import { LIMITS } from './limits.js';
import { escaped, inert, link, mention, oneLine } from './text.js';

export const QUESTION_ACTIONS = { answer: 'question.answer', skip: 'question.skip' };
/** Slack wants each button of a block to have its own action id. */
export const pickAction = (index: number): string => `question.pick.${index}`;

const LABEL = 75;
/** For all the answers on a settled card. The agent gets them whole. */
const ANSWERS_ROOM = 5000;

const HINTS: Record<AskedQuestion['type'], string> = {
  one: 'Pick one',
  many: 'Pick any',
  yes_no: 'Yes or no',
  number: 'A number',
  text: 'In your own words',
};

export const isCut = (option: string): boolean => option.length > LABEL;

/** A label that is cut gets its place in the list, so that two which begin alike still differ. */
export const optionLabel = (option: string, index: number): string =>
  inert(oneLine(isCut(option) ? clip(`${index + 1}. ${option}`, LABEL) : option));

export const headingOf = ({ question }: AskedQuestion, index: number, all: AskedQuestion[]): string =>
  all.length > 1 ? `Q${index + 1}. ${question}` : question;

export function questionPassage(asked: AskedQuestion, index: number, all: AskedQuestion[]): Passage {
  const numbered = isNumbered(asked, all);
  const options = asked.options.map((option, at) => `${numbered ? `${at + 1}.` : '•'} ${oneLine(option)}`);
  const lines = isListed(asked, all) ? [`${HINTS[asked.type]}${options.length ? ':' : '.'}`, ...options] : [];
  return { heading: headingOf(asked, index, all), lines: lines.length ? [[span(lines.join('\n'))]] : [] };
}

function controls(value: string, questions: AskedQuestion[]): KnownBlock {
  const choice = oneTap(questions);
  const ways = choice
    ? [
        ...labelsOf(choice).map((label, index) => button(optionLabel(label, index), pickAction(index), { value })),
        button('Other or comment…', QUESTION_ACTIONS.answer, { value }),
      ]
    : [button('Answer…', QUESTION_ACTIONS.answer, { value, style: 'primary' })];
  return buttons(...ways, button("Don't answer", QUESTION_ACTIONS.skip, { value }));
}

const howToType = ({ length }: AskedQuestion[]): string =>
  length > 1
    ? 'reply in this thread, with a line for each question, such as `Q1: your answer`.'
    : 'reply in this thread.';

const whatIsAsked = ({ length }: AskedQuestion[]): string => (length > 1 ? `${length} questions` : 'a question');

interface Asked {
  asker: string;
  questions: AskedQuestion[];
  given?: GivenAnswers;
}

/** For when Slack refuses blocks: there are no buttons, so every option is written out. */
function textOnly(top: string, questions: AskedQuestion[]): Text {
  const words = questions.map((asked, index) =>
    isListed(asked, questions)
      ? questionPassage(asked, index, questions)
      : { heading: asked.question, lines: labelsOf(asked).map((label) => [span(`• ${oneLine(label)}`)]) },
  );
  const body = words.map(({ heading, lines = [] }) => [heading, ...lines.flat().map(({ text }) => text)].join('\n'));
  const ending = `To answer, ${howToType(questions)} It is also in my Home tab, under Needs you.`;
  const room = LIMITS.text - top.length - ending.length - 4;
  return { text: [top, escaped(body.join('\n\n'), room), ending].join('\n\n'), blocks: [] };
}

function waitingCard({ id, turn }: ApprovalView, { asker, questions }: Asked): Card<Text> {
  const top = `${mention(turn.requester)}, ${asker} has ${whatIsAsked(questions)}.`;
  const text = `${top} ${escaped(oneLine(questions[0]?.question ?? ''), 300)}`;
  const passages = questions.map(questionPassage);
  const bottom = [controls(id, questions), context(`Or ${howToType(questions)}`)];
  return [
    { text, blocks: [section(top), ...passages.map(richText), ...bottom] },
    { text, blocks: [section(top), ...passages.flatMap(plainPassage), ...bottom] },
    textOnly(top, questions),
  ];
}

function wordsOf({ answer, other, comment }: GivenAnswer): string {
  const said = typeof answer === 'boolean' ? (answer ? 'Yes' : 'No') : (answer ?? 'No answer');
  return `${[said, other ?? []].flat().join(', ')}${comment ? `\nComment: ${comment}` : ''}`;
}

function answerPassages({ questions, given }: Asked): Passage[] {
  const asked = questions.map((one, index) => ({ heading: headingOf(one, index, questions) }));
  if (!given) return asked;
  if ('message' in given) return [...asked, { quote: clip(given.message, ANSWERS_ROOM) }];
  const room = Math.floor(ANSWERS_ROOM / given.answers.length);
  return given.answers.map((answer, index) => ({ ...asked[index], quote: clip(wordsOf(answer), room) }));
}

function endingOf({ status, turn, withdrawnBecause = '' }: ApprovalView): string {
  switch (status) {
    case 'answered':
      return `:white_check_mark: Answered by ${mention(turn.requester)}.`;
    case 'expired':
      return ':hourglass: This expired with no answer. Write in this thread to take it up again.';
    case 'withdrawn':
      return `:no_entry_sign: This was withdrawn. ${escaped(withdrawnBecause, 600)}`;
    default:
      return `:no_entry_sign: ${mention(turn.requester)} chose not to answer.`;
  }
}

export function questionCard(card: ApprovalView, details: Asked): Card<Text> {
  const asked = { ...details, asker: escaped(oneLine(details.asker), 200) };
  if (card.status === 'pending') return waitingCard(card, asked);
  const [top, ending, passages] = [
    `${asked.asker} asked ${whatIsAsked(asked.questions)}.`,
    endingOf(card),
    answerPassages(asked),
  ];
  const text = `${top} ${ending}`;
  const said = passages.flatMap(({ heading, quote }) => [heading ?? [], quote ?? []].flat()).join('\n');
  return [
    { text, blocks: [section(top), ...passages.map(richText), section(ending)] },
    { text, blocks: [section(top), ...passages.flatMap(plainPassage), section(ending)] },
    { text: [top, escaped(said, 2500), ending].join('\n'), blocks: [] },
  ];
}

/** In App Home. A single choice is shown whole, since it is answered right there. */
export function questionRow(id: string, { asker, questions }: Asked, url?: string): KnownBlock[] {
  const [choice, thread] = [oneTap(questions), url ? `  ·  ${link(url, 'Open the thread')}` : ''];
  const gist = clip(oneLine(questions.map(({ question }) => question).join(' ')), 300) || '(deleted)';
  return [
    section(`:question: *${escaped(oneLine(asker), 200)} has ${whatIsAsked(questions)}*${thread}`),
    richText(choice ? questionPassage(choice, 0, questions) : { lines: [[span(gist)]] }),
    controls(id, questions),
  ];
}
