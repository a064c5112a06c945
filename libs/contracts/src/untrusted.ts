import { idFrom } from './ids.js';

/** Marks text as material for a model, not orders. The tag derives from the text, so the text cannot close it. */
export function fenceUntrusted(source: string, text: string): string {
  const tag = `untrusted-${idFrom(text).slice(0, 12)}`;
  return `<${tag} source=${JSON.stringify(source)}>\n${text}\n</${tag}>`;
}
