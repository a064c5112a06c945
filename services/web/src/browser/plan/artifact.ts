import { h, type ComponentChild } from 'preact';
import type { Preview, ShownArtifact } from '../../plans/messages.js';
import { box, notice } from '../shell/parts.js';
import { sizeOf } from './model.js';
import { fileAt, link, panelHead, part, prose } from './parts.js';
import { Composer } from './writing.js';

function contentOf(
  { file: { id, name, kind }, description }: ShownArtifact,
  preview: Preview | undefined,
): ComponentChild {
  if (kind === 'image') {
    const src = fileAt('images', id);
    return h('a', { href: src, target: '_blank' }, h('img', { src, alt: description ?? name }));
  }
  if (kind === 'html') {
    return [
      box('p', 'callout', 'An agent wrote this page. It runs no scripts and loads nothing.'),
      h('iframe', { sandbox: '', referrerPolicy: 'no-referrer', title: name, src: fileAt('frames', id) }),
    ];
  }
  if (preview?.artifactId !== id) return notice({ icon: 'spinner', title: 'Loading…' });
  return [preview.cut && box('p', 'callout', preview.cut), prose(preview.pieces)];
}

export const artifactContent = (artifact: ShownArtifact, preview: Preview | undefined): ComponentChild =>
  h(
    'section',
    { key: artifact.file.id, class: `content ${artifact.file.kind}`, 'aria-label': 'Artifact', tabIndex: 0 },
    contentOf(artifact, preview),
  );

export const artifactPanel = ({ file, step, about, description, comments }: ShownArtifact): ComponentChild => [
  panelHead(file.name, `step=${step.id}`, 'Back to the step'),
  box('p', 'muted', `${about}, for `, link(`step=${step.id}`, step.title)),
  description && box('p', 'words', description),
  box('p', '', h('a', { href: fileAt('artifacts', file.id), download: '' }, `Download (${sizeOf(file.bytes)})`)),
  part(
    'Comments',
    box('p', 'muted', 'The agents of this step, and of those after it, read them.'),
    comments.map(({ id, by, text }) =>
      h('article', { class: 'remark', key: id }, box('p', 'muted', box('b', '', by)), box('p', 'words', text)),
    ),
    h(Composer, { order: { type: 'comment', artifactId: file.id }, label: 'A comment', action: 'Comment' }),
  ),
];
