import type { ComponentChildren } from 'preact';
import { el } from './el.js';

type Change = (files: File[]) => void;

/** Lets files be pasted into a composer, or dropped on it. */
export function fileHandlers(files: File[], change: Change): Record<string, unknown> {
  const add = (event: Event, carried: DataTransfer | null): void => {
    if (!carried?.files.length) return;
    event.preventDefault();
    change([...files, ...Array.from(carried.files)]);
  };
  return {
    onPaste: (event: ClipboardEvent) => add(event, event.clipboardData),
    onDrop: (event: DragEvent) => add(event, event.dataTransfer),
    onDragOver: (event: DragEvent) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
  };
}

/** The files that wait in a composer, and the button that picks more. */
export function attachControls(files: File[], change: Change): ComponentChildren {
  const onChange = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    change([...files, ...Array.from(input.files ?? [])]);
    input.value = '';
  };
  const chip = (file: File): ComponentChildren => {
    const onClick = (): void => change(files.filter((other) => other !== file));
    const remove = el('button', { type: 'button', 'aria-label': `Remove ${file.name}`, onClick }, '✕');
    return el('li', el('bdi', file.name), remove);
  };
  return [
    files.length > 0 && el('ul.attached', files.map(chip)),
    el(
      'label.attach',
      { title: 'Attach files' },
      el('input', { type: 'file', multiple: true, 'aria-label': 'Attach files', onChange }),
      el('span', { 'aria-hidden': true }, '+'),
    ),
  ];
}
