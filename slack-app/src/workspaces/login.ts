// Enterprise managed accounts have an underscore, and some old ones end in a dash.
const LOGIN = /^[a-z\d][\w-]{0,38}$/i;
const PROFILE = /^(?:https?:\/\/)?[\w-]+(?:\.[\w-]+)+(?::\d+)?\/([^/?#]+)\/?(?:[?#].*)?$/i;

/** The GitHub login in what someone typed or pasted, if there is one. */
export function loginIn(typed: string): string | undefined {
  const text = typed.trim();
  const login = (PROFILE.exec(text)?.[1] ?? text).replace(/^@\s*/, '');
  return LOGIN.test(login) ? login : undefined;
}
