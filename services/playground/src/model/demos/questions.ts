import type { Demo } from '../demos.js';

const SIZE = { question: 'Which size of pizza shall I order?', type: 'one', options: ['Small', 'Medium', 'Large'] };

const ORDER = [
  SIZE,
  { question: 'Which toppings?', type: 'many', options: ['Basil', 'Mushrooms', 'Olives', 'Peppers'] },
  { question: 'How many people are eating?', type: 'number' },
  { question: 'Shall it be delivered?', type: 'yes_no' },
  { question: 'Anything else?', type: 'text' },
];

const OUTCOME = /(?:The person (?:answered|chose not to answer) your|Your) question card.*(?:\n\{.*)?/;

/** The outcome comes as the call's result, or as a new turn once the card has parked. */
export const questionDemo: Demo = {
  example: 'Ask me some questions',
  asked: new RegExp(`ask me (a question|some questions)|${OUTCOME.source}`, 'i'),
  play({ prompt, results }) {
    const outcome = results[0] ?? OUTCOME.exec(prompt)?.[0];
    if (outcome) return { text: `This is what I was told:\n\n\`\`\`\n${outcome}\n\`\`\`` };
    return { tool: 'ask_user', input: { questions: /some questions/i.test(prompt) ? ORDER : [SIZE] } };
  },
};
