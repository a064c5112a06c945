export interface SlackTokens {
  bot?: string;
  app?: string;
}

/** Finds the tokens by their prefixes, whatever their order and whatever was copied with them. */
export const slackTokensIn = (pasted: string): SlackTokens => ({
  bot: /xoxb-[\w-]+/.exec(pasted)?.[0],
  app: /xapp-[\w-]+/.exec(pasted)?.[0],
});

export const unquoted = (pasted: string): string => pasted.replace(/^[\s"'`“”‘’<]+|[\s"'`“”‘’>]+$/g, '');

/** The code in the address that GitHub sent the browser to, or the code by itself. */
export function codeIn(pasted: string, state: string): { code: string } | { problem: string } {
  const text = unquoted(pasted);
  if (/^\w{16,}$/.test(text)) return { code: text };
  const query = new URLSearchParams(text.replace(/^[^?]*\?|#.*$/g, ''));
  const code = query.get('code');
  if (!code) return { problem: 'That holds no code. The address to paste has ?code= in it.' };
  if (query.get('state') !== state) return { problem: 'That address is from another step or run: its state differs.' };
  return { code };
}
