import { h, type ComponentChildren, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { act, request } from '../control.js';
import { field, formButton } from './forms.js';

/** A file's path, and its text at `at` to edit. */
function FileFields({ repo, at }: { repo: string; at: string }): ComponentChildren {
  const [path, setPath] = useState('README.md');
  const [stored, setStored] = useState({ path: '', text: '' });
  const [typed, setTyped] = useState<string | undefined>(undefined);
  useEffect(() => {
    const left = new AbortController();
    request<{ content: string | null }>(
      `/github/repos/${repo}/file?${new URLSearchParams({ ref: at, path }).toString()}`,
      left,
    ).then(
      ({ content }) => setStored({ path, text: content ?? '' }),
      () => left.signal.aborted || setStored({ path, text: '' }),
    );
    return () => left.abort();
  }, [path]);
  const valueOf = ({ target }: Event): string => (target as HTMLInputElement).value;
  return [
    field('File', 'input', {
      name: 'path',
      required: true,
      value: path,
      onInput: (event: Event) => setPath(valueOf(event)),
    }),
    field('Content', 'textarea.code', {
      name: 'content',
      rows: 8,
      value: typed ?? stored.text,
      // The text must not be replaced under someone who has begun to edit it.
      readOnly: typed === undefined && stored.path !== path,
      onInput: (event: Event) => setTyped(valueOf(event)),
    }),
  ];
}

interface Where {
  user: string;
  repo: string;
  /** The commit or branch whose files are shown. */
  at: string;
  /** Without one, the person names it. */
  branch?: string;
  fork?: boolean;
}

export const commitButton = ({ at, ...where }: Where): VNode =>
  formButton(
    {
      label: 'Push a commit',
      submit: 'Push',
      send: ({ content = '', message, ...values }) =>
        act('/github/commits', {
          ...where,
          ...values,
          content: content.replaceAll('\r\n', '\n'),
          message: message || undefined,
        }),
    },
    !where.branch &&
      field('Branch, new or existing', 'input', {
        name: 'branch',
        required: true,
        defaultValue: `${where.user}/change`,
      }),
    h(FileFields, { repo: where.repo, at }),
    field('Message', 'input', { name: 'message', placeholder: 'Optional' }),
  );
