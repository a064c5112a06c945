import type { Demo } from '../demos.js';

const STEPS = ['ls -a ~', 'date', 'uname -sm', 'git --version'];

export const stepsDemo: Demo = {
  example: 'Take a few slow steps',
  asked: /take\s+a\s+few\s+slow\s+steps\W*$/i,
  play({ results }) {
    const step = STEPS[results.length];
    if (!step) return { text: `I ran ${results.length} commands. They shared one line, which has now gone.` };
    return { tool: 'bash', input: { description: 'A slow step', command: `${step}; sleep 3` } };
  },
};

export const heardDemo: Demo = {
  example: 'What did the others say?',
  asked: /what\s+did\s+the\s+others\s+say\W*$/i,
  play({ prompt }) {
    const remarks = [...prompt.matchAll(/<(untrusted-\w+) source="Slack message from (.*)">\n([^]*?)\n<\/\1>/g)];
    const lines = remarks.map(([, , author, text = '']) => `- **${author}:** ${text.replaceAll('\n', ' ')}`);
    return {
      text: lines.join('\n') || 'Nothing since my last turn. Ask me in a channel thread where someone has written.',
    };
  },
};
