import type { Completion } from '../completions.js';
import type { Demo } from '../demos.js';
import { callToRepeat } from './access.js';

const COMMENT = /^\W*comment on issue #?(\d+):\s*(.+)/im;
const REPO = { owner: 'acme', repo: 'shop' };
const NOT_SET_UP = {
  text: 'I need the GitHub connector for that. Add and connect it in App Home, under **Tools**, and ask me in a direct message.',
};
const ONLY_READS = {
  text: "The GitHub connector only reads. The workspace's owner can edit it under **Tools**, and take `/readonly` out of its address.",
};

const shown = (result: string): Completion => ({
  text: `The GitHub connector gave:\n\`\`\`\n${result.replace(/<\/?untrusted-[^>]*>\n?/g, '').slice(0, 1500)}\n\`\`\``,
});

export const searchIssuesDemo: Demo = {
  example: 'List the open issues',
  asked: /^\W*list the open issues/im,
  play({ tools, results: [result] }) {
    if (!tools.includes('github__search_issues')) return NOT_SET_UP;
    if (result === undefined) return { tool: 'github__search_issues', input: { ...REPO, query: 'is:open' } };
    const titles = [...result.matchAll(/"title": ?("(?:[^"\\]|\\.)*")/g)].map(([, title]) => `- ${title}`);
    return titles.length ? { text: `These are open in acme/shop:\n${titles.join('\n')}` } : shown(result);
  },
};

/** It also takes up its call when the card was answered late. */
export const commentDemo: Demo = {
  example: 'Comment on issue 1: we are on it',
  asked: new RegExp(`${COMMENT.source}|^Tool: call_connector_tool$`, 'im'),
  play({ prompt, tools, results: [result] }) {
    if (!tools.includes('github__add_issue_comment'))
      return tools.includes('github__search_issues') ? ONLY_READS : NOT_SET_UP;
    if (result !== undefined) return result.startsWith('<untrusted-') ? shown(result) : { text: result };
    const [, issue, body] = COMMENT.exec(prompt) ?? [];
    const input = { ...REPO, issue_number: Number(issue), body };
    return callToRepeat(prompt) ?? { tool: 'github__add_issue_comment', input };
  },
};
