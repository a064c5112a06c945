import { stripVTControlCharacters } from 'node:util';

const MAX_LINES = 120;
const MAX_CHARACTERS = 8000;
const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm;

/** An Actions log goes on after the failure with its clean-up, so the tail ends at the last error. */
export function tailOf(log: string): string {
  const lastError = log.lastIndexOf('##[error]');
  const end = lastError < 0 ? -1 : log.indexOf('\n', lastError);
  const recent = (end < 0 ? log : log.slice(0, end)).slice(-MAX_CHARACTERS * 4);
  const lines = stripVTControlCharacters(recent).replace(TIMESTAMP, '').trimEnd().split(/\r?\n/);
  return lines.slice(-MAX_LINES).join('\n').slice(-MAX_CHARACTERS);
}
