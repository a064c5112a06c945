import type { InputBlock, KnownBlock, ModalView, PlainTextOption } from '@slack/types';
import type { AskedQuestion } from '#contracts';
import { labelsOf } from '../questions/choices.js';
import { fieldsOf } from '../questions/read-answers.js';
import { richText } from './blocks.js';
import { headingOf, isCut, optionLabel, QUESTION_ACTIONS, questionPassage } from './question.js';
import { plain } from './workspaces.js';

/** Slack's limit for radio buttons and checkboxes. */
const PER_GROUP = 10;

function input(block_id: string, label: string, element: InputBlock['element'], hint?: string): KnownBlock {
  return { type: 'input', block_id, optional: true, label: plain(label), element, ...(hint && { hint: plain(hint) }) };
}

const textInput = (id: string, label: string, { multiline = false, hint = '' } = {}): KnownBlock =>
  input(id, label, { type: 'plain_text_input', action_id: 'text', multiline, max_length: 3000 }, hint);

function pickInputs(question: AskedQuestion, id: string): KnownBlock[] {
  const action_id = 'pick';
  const options = labelsOf(question).map((label, index): PlainTextOption => ({
    text: plain(optionLabel(label, index)),
    value: String(index),
  }));
  if (question.type !== 'many') {
    const type = options.length > PER_GROUP ? 'static_select' : 'radio_buttons';
    return [input(id, 'Pick one', { type, action_id, options })];
  }
  return Array.from({ length: Math.ceil(options.length / PER_GROUP) }, (_group, at) =>
    input(at ? `${id}-${at + 1}` : id, at ? 'More options' : 'Pick any', {
      type: 'checkboxes',
      action_id,
      options: options.slice(at * PER_GROUP, (at + 1) * PER_GROUP),
    }),
  );
}

function inputsFor(question: AskedQuestion, index: number): KnownBlock[] {
  const { pick, words, comment } = fieldsOf(index);
  if (question.type === 'text') return [textInput(words, 'Your answer', { multiline: true })];
  const remark = textInput(comment, 'Comment');
  if (question.type === 'number') return [textInput(words, 'Number', { hint: 'Or an answer of your own.' }), remark];
  const hint = question.type === 'many' ? 'Added to what you pick.' : 'An answer of your own, in place of a pick.';
  return [...pickInputs(question, pick), textInput(words, 'Other', { hint }), remark];
}

export const questionModal = (id: string, questions: AskedQuestion[]): ModalView & { blocks: KnownBlock[] } => ({
  type: 'modal',
  callback_id: QUESTION_ACTIONS.answer,
  private_metadata: id,
  title: plain(questions.length > 1 ? `${questions.length} questions` : 'A question'),
  submit: plain('Submit'),
  close: plain('Cancel'),
  blocks: questions.flatMap((asked, index): KnownBlock[] => [
    ...(index ? [{ type: 'divider' } as const] : []),
    richText(
      asked.options.some(isCut)
        ? questionPassage(asked, index, questions)
        : { heading: headingOf(asked, index, questions) },
    ),
    ...inputsFor(asked, index),
  ]),
});
