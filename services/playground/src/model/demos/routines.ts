import type { Completion } from '../completions.js';
import type { Demo } from '../demos.js';

const GREETING = 'Wish me a good day.';
const WATCH = 'Say when the time in slow-job.txt has passed, and then end.';

const afterCall = (result: string, success: string): Completion => ({
  text: result.startsWith('{') ? success : result,
});

export const routineDemo: Demo = {
  example: 'Greet me every weekday at 9',
  asked: /greet me every|run of your routine/i,
  play({ prompt, results: [result], tools }) {
    if (prompt.includes('run of your routine')) {
      const other = 'This routine ran. The model is scripted, so it cannot do what the prompt asks.';
      return { text: prompt.includes(GREETING) ? 'Have a good day!' : other };
    }
    if (result)
      return afterCall(result, 'That is set up. To see it at once, press Run now on the Bots tab of App Home.');
    if (!tools.includes('create_routine')) return { text: 'Ask me for a routine in a direct message.' };
    const cron = `0 ${/at (\d+)/.exec(prompt)?.[1] ?? 9} * * ${/every weekday/i.test(prompt) ? 'mon-fri' : '*'}`;
    return { tool: 'create_routine', input: { name: 'Greeting', prompt: GREETING, cron } };
  },
};

export const checkDemo: Demo = {
  example: 'Check on a slow job',
  asked: /check on a slow job|run of your deferred check/i,
  play({ prompt, results }) {
    const [first = '', second = ''] = results;
    const shell = (command: string): Completion => ({ tool: 'bash', input: { command, description: 'The slow job' } });
    if (!prompt.includes('run of your deferred check')) {
      if (!results.length) return shell('date -d "+50 seconds" +%s > slow-job.txt');
      if (results.length > 1)
        return afterCall(second, 'The job takes about a minute. I will tell you when it is done.');
      return { tool: 'schedule_check', input: { name: 'Slow job', prompt: WATCH, after_minutes: 1, every_minutes: 5 } };
    }
    if (!results.length) return shell('[ "$(date +%s)" -ge "$(cat slow-job.txt)" ] && echo finished || echo busy');
    if (!first.includes('finished') || results.length > 2) return { text: 'Nothing more to say.' };
    return results.length === 1
      ? { tool: 'report_news', input: { news: 'The slow job is done.' } }
      : { tool: 'end_check', input: {} };
  },
};
