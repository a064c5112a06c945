import type { VNode } from 'preact';
import type { WireFile } from '../../slack/files/files.js';
import { act } from '../control.js';
import { el } from '../el.js';
import { toast } from '../toast.js';
import { isPicture } from './picture.js';

function sizeOf(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

export const fileList = (files: WireFile[]): VNode =>
  el(
    'div.shared-files',
    files.map(({ id, name = 'File', mimetype, size }) => {
      const href = `/control/slack/files/${id}`;
      return el(
        'a.shared-file',
        { href, download: name, title: `Download ${name}` },
        isPicture(mimetype) && el('img', { src: href, alt: '' }),
        el('span', el('bdi', name), size !== undefined && el('small.muted', sizeOf(size))),
      );
    }),
  );

const base64Of = (file: File): Promise<string | undefined> =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(';base64,')[1] ?? '');
    reader.onerror = () => resolve(undefined);
    reader.readAsDataURL(file);
  });

/** Gives their ids, or nothing once the person has been shown why one failed. */
export async function upload(user: string, files: File[]): Promise<string[] | undefined> {
  const ids: string[] = [];
  for (const file of files) {
    const content = await base64Of(file);
    if (content === undefined) return void toast(`${file.name} cannot be read.`);
    const stored = await act<{ id: string }>('/slack/files', { user, name: file.name, content });
    if (!stored) return undefined;
    ids.push(stored.id);
  }
  return ids;
}
