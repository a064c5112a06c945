import { JobKind, modelName, payerName, type JobTerms, type ModelPick, type TurnTerms } from '#contracts';
import { escaped, oneLine } from './text.js';

export const modelLabel = ({ model, effort }: ModelPick): string =>
  model ? escaped(oneLine(`${modelName(model)}${effort ? `, ${effort} effort` : ''}`), 300) : 'default model';

export const noteOf = ({ note = '' }: TurnTerms): string => escaped(oneLine(note), 1000);

const lineOf = (terms: TurnTerms, note: string): string =>
  [`On ${escaped(payerName(terms.payer), 200)}  ·  ${modelLabel(terms)}`, note].filter(Boolean).join('\n');

/** Who paid for a reply, and its model, in mrkdwn. A thread is told once why that is not the model that was picked. */
export const termsLine = (terms: TurnTerms): string => lineOf(terms, terms.repeated ? '' : noteOf(terms));

/** The same for a task's card, which is edited in place and so keeps its note. */
export const jobTermsLines = (jobs: JobTerms): string[] =>
  JobKind.options.flatMap((kind) => {
    const terms = jobs[kind];
    return terms ? [`${kind === 'engineer' ? 'Engineer' : 'Verifier'}  ·  ${lineOf(terms, noteOf(terms))}`] : [];
  });
