import { z } from 'zod';
import { HttpError } from '../../http-error.js';
import type { Block, BlockOf } from '../block-kit/blocks.js';
import type { InputElement, Option } from '../block-kit/elements.js';
import { APP, findChannel, findPerson } from '../directory.js';
import type { WireFile } from '../files/files.js';

/** By an input's block id or label. An option is given by its value or label, and a person or file by its id. */
export type Answers = Record<string, string | string[]>;

export interface Form {
  values: Record<string, Record<string, object>>;
  /** By block id: what Slack's own client would not let through. */
  errors: Record<string, string>;
}

type Input = BlockOf<'input'>;
type FileOf = (id: string) => WireFile;

interface Filled {
  state: object;
  empty: boolean;
  error?: string;
}

function attach(
  { filetypes, max_files = 10 }: Extract<InputElement, { type: 'file_input' }>,
  files: WireFile[],
): Filled {
  const filled = { state: { files }, empty: !files.length };
  if (files.length > max_files) return { ...filled, error: `Attach ${max_files} at most.` };
  const fits = files.every(({ filetype }) => filetypes?.includes(String(filetype)) ?? true);
  return fits ? filled : { ...filled, error: `Attach a file of this type: ${filetypes?.join(', ')}.` };
}

function pick({ label }: Input, options: Option[], answer: string): Option {
  const option = options.find(({ value, text }) => value === answer || text.text === answer);
  if (!option) throw new HttpError(400, `"${label.text}" has no option "${answer}".`);
  return option;
}

function fill(input: Input, fileOf: FileOf, answer?: string | string[]): Filled {
  const { element } = input;
  const given = answer === undefined ? undefined : [answer].flat().filter(Boolean);
  if (element.type === 'plain_text_input') {
    const { min_length = 0, max_length = 3000 } = element;
    const value = given?.join('') ?? element.initial_value ?? '';
    const fits = !value || (value.length >= min_length && value.length <= max_length);
    const error = fits ? undefined : `Enter ${min_length} to ${max_length} characters.`;
    return { state: { value: value || null }, empty: !value, error };
  }
  if (element.type === 'file_input') return attach(element, (given ?? []).map(fileOf));
  if (element.type === 'users_select') {
    const user = given ? given[0] : element.initial_user;
    if (user && user !== APP.user && !findPerson(user)) throw new HttpError(400, `There is no person "${user}".`);
    return { state: { selected_user: user ?? null }, empty: !user };
  }
  if (element.type === 'conversations_select') {
    const channel = given ? given[0] : element.initial_conversation;
    if (channel && !findChannel(channel)) throw new HttpError(400, `There is no channel "${channel}".`);
    return { state: { selected_conversation: channel ?? null }, empty: !channel };
  }
  if (element.type === 'datepicker') {
    const date = given ? given[0] : element.initial_date;
    if (date && !z.iso.date().safeParse(date).success) throw new HttpError(400, `"${date}" is not a date.`);
    return { state: { selected_date: date ?? null }, empty: !date };
  }
  const picked = given?.map((one) => pick(input, element.options, one));
  if (element.type === 'checkboxes') {
    const selected_options = picked ?? element.initial_options ?? [];
    return { state: { selected_options }, empty: !selected_options.length };
  }
  const selected = picked ? picked[0] : element.initial_option;
  return { state: { selected_option: selected ?? null }, empty: !selected };
}

export function fillForm(blocks: Block[], answers: Answers, fileOf: FileOf): Form {
  const inputs = blocks.filter((block) => block.type === 'input');
  const given = new Map(Object.entries(answers));
  for (const name of given.keys()) {
    if (inputs.some(({ block_id, label }) => name === block_id || name === label.text)) continue;
    throw new HttpError(400, `The modal has no input "${name}".`);
  }
  const form: Form = { values: {}, errors: {} };
  for (const input of inputs) {
    const { block_id, label, element, optional } = input;
    const { state, empty, error } = fill(input, fileOf, given.get(block_id) ?? given.get(label.text));
    form.values[block_id] = { [element.action_id]: { type: element.type, ...state } };
    if (empty && !optional) form.errors[block_id] = 'Please complete this required field.';
    if (error) form.errors[block_id] = error;
  }
  return form;
}
