import { isUtf8 } from 'node:buffer';
import { MIMEType } from 'node:util';
import { decodeBuffer } from 'encoding-sniffer';
import { NodeHtmlMarkdown } from 'node-html-markdown';
import { parse, type HTMLElement } from 'node-html-parser';
import type { Download } from './download.js';

const TEXT_TYPES = /^text\/|[/+](json|xml|yaml|x-yaml|toml|javascript|x-ndjson|x-sh)$/;
const HTML_TYPES = ['text/html', 'application/xhtml+xml'];
const NOT_CONTENT = 'head, title, script, style, noscript, template, svg, iframe, nav, dialog, select, [hidden]';
// A model reads this, and would copy an escaped name such as user\_id as it stands.
const NO_ESCAPES = [/(?!)/, ''] as const;
const STYLE = { bulletMarker: '-', maxConsecutiveNewlines: 2, globalEscape: NO_ESCAPES, lineStartEscape: NO_ESCAPES };

function typeOf(contentType = ''): MIMEType | undefined {
  try {
    return new MIMEType(contentType);
  } catch {
    return undefined;
  }
}

/** Makes the addresses whole, so that they can be fetched in turn. One that leads to no page is dropped. */
function resolveAddresses(root: HTMLElement, attribute: 'href' | 'src', base: string): void {
  for (const element of root.querySelectorAll(`[${attribute}]`)) {
    const address = element.getAttribute(attribute) ?? '';
    const url = URL.canParse(address, base) && !address.startsWith('#') ? new URL(address, base).href : '';
    if (/^(https?|mailto):/.test(url)) element.setAttribute(attribute, url);
    else element.removeAttribute(attribute);
  }
}

function markdownOf(html: string, url: string): string {
  const page = parse(html.replace(/<!doctype[^>]{0,200}>|<\?xml[^>]{0,200}>/gi, ''), { parseNoneClosedTags: true });
  const title = page.querySelector('title')?.text.trim();
  const base = page.querySelector('base')?.getAttribute('href') ?? '';
  const main = page.querySelector('main');
  const content = main?.text.trim() ? main : page;
  for (const element of content.querySelectorAll(NOT_CONTENT)) element.remove();
  for (const attribute of ['href', 'src'] as const) {
    resolveAddresses(content, attribute, URL.canParse(base, url) ? new URL(base, url).href : url);
  }
  const markdown = NodeHtmlMarkdown.translate(content.toString(), STYLE)
    // The library writes the underscores of an address as %5F.
    .replace(/\]\(https?:\S+/g, (address) => address.replaceAll('%5F', '_'));
  return title ? `Title: ${title}\n\n${markdown}` : markdown;
}

/** HTML as Markdown, other text as it is, and nothing for what is not text. */
export function readable({ url, contentType, bytes, cut }: Omit<Download, 'status'>): string | undefined {
  const type = typeOf(contentType);
  const unlabelled = !type || type.essence === 'application/octet-stream';
  if (unlabelled ? bytes.subarray(0, 1024).includes(0) : !TEXT_TYPES.test(type.essence)) return undefined;
  const text = decodeBuffer(bytes, {
    transportLayerEncodingLabel: type?.params.get('charset') ?? undefined,
    // What was cut may end inside a character.
    defaultEncoding: cut || isUtf8(bytes) ? 'utf-8' : 'windows-1252',
  });
  const isHtml = unlabelled ? /^\s*<(!doctype html|html)/i.test(text) : HTML_TYPES.includes(type.essence);
  return isHtml ? markdownOf(text, url) : text;
}
