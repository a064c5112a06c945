import { MAX_REASON, MAX_STEP_TEXT, MAX_TEXT, type Ending, type Entry, type SetupReport } from '#worker-protocol';
import type { Link } from '../gateway/link.js';
import { Masker, type MaskedStream } from '../secrets/masker.js';
import { head, split, tail } from '../text.js';

const MAX_NAME = 200;
const MAX_INPUT = 2000;
const MAX_OUTPUT = 4000;
const BETWEEN_MESSAGES = '\n\n';

/** A message as it is written. `text` is what has been streamed of it. */
interface Draft {
  id: string;
  unmasked: string;
  stream: MaskedStream;
  text: string;
}

/** Writes one turn's transcript, and streams its reply with offsets into all of its messages joined. */
export class Recorder {
  private entries = 0;
  private steps = 0;
  private replyLength = 0;
  private draft: Draft;
  /** The end of the earlier messages, if a secret could begin there. */
  private openEnd = '';
  private lastReport = Promise.resolve();
  private ended = false;

  constructor(
    private readonly turn: { turnId: string; key: string },
    private readonly link: Pick<Link, 'report' | 'stream'>,
    private readonly masker = new Masker(),
  ) {
    this.draft = this.newDraft('');
  }

  /** Settles once everything recorded so far is stored. */
  get stored(): Promise<void> {
    return this.lastReport;
  }

  /** A new `id` before the last message was complete is the model starting over, and replaces that draft. */
  write(id: string, text: string): void {
    if (id !== this.draft.id) this.draft = this.newDraft(id);
    this.draft.unmasked += text;
    this.show(this.draft.stream.push(text));
  }

  private show(text: string): void {
    if (!text || this.ended) return;
    const gap = this.replyLength ? BETWEEN_MESSAGES : '';
    let offset = this.replyLength + (this.draft.text ? gap.length + this.draft.text.length : 0);
    for (const part of split(this.draft.text ? text : gap + text, MAX_TEXT)) {
      this.link.stream({ type: 'delta', turnId: this.turn.turnId, offset, text: part });
      offset += part.length;
    }
    this.draft.text += text;
  }

  /** A complete message, whatever part of it was streamed. */
  say(unmasked: string): void {
    const text = this.masker.mask(unmasked, this.openEnd);
    this.openEnd = this.masker.openEndOf(this.openEnd + unmasked);
    if (!text.startsWith(this.draft.text)) this.draft.text = '';
    this.show(text.slice(this.draft.text.length));
    this.draft = this.newDraft('');
    if (!text) return;
    this.replyLength += (this.replyLength ? BETWEEN_MESSAGES.length : 0) + text.length;
    split(text, MAX_TEXT).forEach((part, index) =>
      this.record({ kind: 'message', text: part, ...(index > 0 && { continues: true }) }),
    );
  }

  step(name: string, about: string): void {
    if (this.ended) return;
    const [tool, detail] = [head(this.hide(name), MAX_STEP_TEXT), head(this.hide(about), MAX_STEP_TEXT)];
    this.link.stream({ type: 'step', turnId: this.turn.turnId, count: ++this.steps, tool, detail });
  }

  tool({ name, input, output, ok }: { name: string; input: string; output: string; ok: boolean }): void {
    const shown = { input: head(this.hide(input), MAX_INPUT), output: tail(this.hide(output), MAX_OUTPUT) };
    this.record({ kind: 'tool', name: head(this.hide(name), MAX_NAME), ...shown, ok });
  }

  setup({ name, output, ok }: { name: string; output: string; ok: boolean }): void {
    this.record({ kind: 'setup', name: head(name, MAX_NAME), output: tail(this.hide(output), MAX_OUTPUT), ok });
  }

  setupProgress(step: Omit<SetupReport, 'type' | 'turnId'>): Promise<void> {
    if (this.ended) return Promise.resolve();
    return this.link.report({ ...step, type: 'setup', turnId: this.turn.turnId, output: this.hide(step.output) });
  }

  steered(id: string): void {
    if (!this.ended) this.lastReport = this.link.report({ type: 'steered', turnId: this.turn.turnId, id });
  }

  /** People may have read a message that was cut short, so it is kept. Nothing is recorded after this. */
  end({ reason, ...how }: Ending): Promise<void> {
    this.say(this.draft.unmasked);
    this.ended = true;
    const ending = { ...how, reason: reason && head(this.hide(reason), MAX_REASON) };
    return this.link.report({ type: 'ended', turnId: this.turn.turnId, ending });
  }

  private record(entry: Entry): void {
    if (this.ended) return;
    this.lastReport = this.link.report({ type: 'entry', turnId: this.turn.turnId, index: this.entries++, entry });
  }

  private newDraft(id: string): Draft {
    return { id, unmasked: '', stream: this.masker.stream(this.openEnd), text: '' };
  }

  private hide(text: string): string {
    return this.masker.mask(text.replaceAll(this.turn.key, '[turn key]'));
  }
}
