import { EventEmitter, once } from 'node:events';
import { createInterface, type Interface } from 'node:readline';
import { Writable } from 'node:stream';
import { printable } from '../system/terminal.js';

/** Questions and answers, from a terminal or a pipe. Nothing typed is shown, since a token may be pasted at any time. */
export class Dialogue {
  private readonly reader: Interface;
  private readonly lines: string[] = [];
  private readonly changes = new EventEmitter();
  private ended = false;

  constructor() {
    const nowhere = new Writable({ write: (_chunk, _encoding, done): void => done() });
    this.reader = createInterface({
      input: process.stdin,
      output: nowhere,
      terminal: process.stdin.isTTY,
      historySize: 0,
    })
      .on('line', (line) => {
        this.lines.push(line);
        this.changes.emit('change');
      })
      .on('close', () => {
        this.ended = true;
        this.changes.emit('change');
      })
      .on('SIGINT', () => {
        this.close();
        this.say('', 'Stopped. `adjutant setup` carries on from here.');
        process.exit(130);
      });
  }

  say(...lines: string[]): void {
    console.log(lines.map(printable).join('\n'));
  }

  /** Undefined once the input has ended. */
  async ask(question: string, signal?: AbortSignal): Promise<string | undefined> {
    process.stdout.write(`${question} `);
    try {
      while (!this.lines.length && !this.ended) await once(this.changes, 'change', { signal });
      return this.lines.shift();
    } finally {
      process.stdout.write('\n');
    }
  }

  close(): void {
    this.reader.close();
  }
}
