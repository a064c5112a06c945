import { stripVTControlCharacters } from 'node:util';
import type { ArtifactKind } from '#contracts';
import { renderAlone } from '../context/markdown.js';
import type { Preview } from './messages.js';

/** More would hold up the server that parses it, and the phone that draws it. */
export const PREVIEW_CHARS = 200_000;
const MAX_INDENT = 20;

const JSON_TOKEN = /"(?:[^"\\]|\\.)*"?|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:"]+/g;

/** Moves only white space. Parsing would round large numbers, and drop or reorder keys. */
function indented(json: string): string {
  let depth = 0;
  const newLine = (change: number): string => `\n${'  '.repeat(Math.max(0, Math.min((depth += change), MAX_INDENT)))}`;
  const parts = (json.match(JSON_TOKEN) ?? []).map((token) => {
    if (token === '{' || token === '[') return token + newLine(1);
    if (token === '}' || token === ']') return newLine(-1) + token;
    if (token === ',') return token + newLine(0);
    return token === ':' ? ': ' : token;
  });
  return parts.join('');
}

/** A log's end says how it went, so that is the part that is kept. */
export function previewOf(kind: Exclude<ArtifactKind, 'image' | 'html'>, text: string): Omit<Preview, 'artifactId'> {
  const part = kind === 'log' ? text.slice(-PREVIEW_CHARS) : text.slice(0, PREVIEW_CHARS);
  const cut =
    part === text ? undefined : `This is only its ${kind === 'log' ? 'end' : 'start'}. Download it for the rest.`;
  if (kind === 'markdown') return { pieces: renderAlone(part), cut };
  return {
    pieces: [{ tag: 'pre', children: [kind === 'log' ? stripVTControlCharacters(part) : indented(part)] }],
    cut,
  };
}

/** No content security policy stops a `link` from connecting ahead to a host, and a frame could hold one. */
export const withoutLinks = (html: string): string => html.replace(/<(?:link|i?frame)(?=[\s/>])/gi, '<meta');
