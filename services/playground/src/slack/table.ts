import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { OperatorError } from '#platform';

type Entry<Row> = [key: string, row?: Row];

const lineOf = <Row>(entry: Entry<Row>): string => `${JSON.stringify(entry)}\n`;

/** A map whose every change is appended to a file before it is seen, so that it survives `kill -9`. */
export class Table<Row> {
  readonly #rows = new Map<string, Row>();

  constructor(
    private readonly file: string,
    private readonly onChange: () => void,
  ) {
    // What follows the last newline is a write that was cut short.
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
    lines.forEach((line, index) => this.#apply(this.#parse(line, index + 1)));
    writeFileSync(`${file}.new`, [...this.#rows].map(lineOf).join(''), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  }

  get(key: string): Row | undefined {
    return this.#rows.get(key);
  }

  /** In the order they were first set. */
  all(): Row[] {
    return [...this.#rows.values()];
  }

  set(key: string, row: Row): Row {
    this.#write([key, row]);
    return row;
  }

  delete(key: string): void {
    if (this.#rows.has(key)) this.#write([key]);
  }

  #write(entry: Entry<Row>): void {
    appendFileSync(this.file, lineOf(entry));
    this.#apply(entry);
    this.onChange();
  }

  #apply([key, row]: Entry<Row>): void {
    if (row === undefined) this.#rows.delete(key);
    else this.#rows.set(key, row);
  }

  #parse(line: string, number: number): Entry<Row> {
    try {
      return JSON.parse(line) as Entry<Row>;
    } catch {
      throw new OperatorError(`Line ${number} of ${this.file} is damaged. Delete that line or the file.`);
    }
  }
}
