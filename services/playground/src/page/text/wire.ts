/** What Slack's client sends for typed text: three characters escaped, and known names made into mentions. */
export function toWire(typed: string, users: string[], channels: string[]): string {
  const escaped = typed.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const codeOrName = /```.*?```|`[^`\n]+`|(?<![\w/])([@#])([\w-]+)/gs;
  return escaped.replace(codeOrName, (written, sign?: string, name: string = '') => {
    const id = name.toLowerCase();
    if (sign === '@' && users.includes(id)) return `<@${id}>`;
    return sign === '#' && channels.includes(id) ? `<#${id}|${id}>` : written;
  });
}

export const fromWire = (text: string): string =>
  text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
