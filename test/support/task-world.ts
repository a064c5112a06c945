import { Refusal } from '#contracts';
import { Settings } from '#platform';
import { task } from '../../services/ledger/src/task/task.js';
import { viewOf } from '../../services/ledger/src/task/standing.js';

export const [TASK, REPO, BRANCH] = ['t', 'acme/shop', 'adjutant/task-1'];
export const REF = `refs/heads/${BRANCH}`;

const PROJECT = { id: 'shop', repo: REPO, workspaceId: 'acme' };

/** Answers that no race depends on. */
const FIXED = {
  ListProjects: [PROJECT],
  IsOutsider: false,
  CheckStillApproved: {},
  ReadRepoFile: undefined,
  ReadCheckLog: 'It failed.',
  CheckRepoAccess: { canWrite: true, defaultBranch: 'main' },
};

/**
 * One task's real decider beside a model of GitHub. Work runs in actors, which stop at every read and write of either
 * until they are stepped, so a test decides how they interleave.
 */
export class TaskWorld {
  state;
  /** Orders what happens. */
  clock = 0;
  actors = [];
  /** `shown` is the head that the pull request's own record gives, which lags. */
  readonly github = {
    ...{ head: undefined, shown: undefined, pullRequest: undefined, down: false, mayWrite: true },
    /** By commit. One that is not named has a passed check, and merges. */
    checks: {},
    merges: {},
    state: 'open',
  };
  /** Pushes that were sent and never answered, which GitHub may yet take. */
  readonly strays = [];
  private readonly receipts = new Set();

  constructor(private readonly watch: { onEvent(event, actor): void }) {}

  /** As the event store does, which decides a command once for each cause. */
  run(command, actor?) {
    const id = actor && (command.id ?? `${actor.cause} ${command.type}`);
    if (this.receipts.has(id)) return { events: [] };
    const events = task.decide(this.state, command);
    if (id && events.length) this.receipts.add(id);
    for (const event of events) {
      this.state = task.evolve(this.state, event);
      this.watch.onEvent(event, actor);
    }
    return { events };
  }

  /** `work` is repeated with the same cause after a restart or a failure, as reactions and tool calls are. */
  spawn(work, traits = {}) {
    const actor = { cause: ++this.clock, startedAt: this.clock, attempts: 0, work, ...traits };
    this.actors.push(actor);
    return actor;
  }

  restart() {
    for (const actor of this.actors) actor.resume = undefined;
  }

  /** Lets an actor go on to its next read or write. */
  step(actor): Promise<void> {
    return new Promise((paused, failed) => {
      Object.assign(actor, { paused, failed });
      if (actor.resume) return actor.resume();
      const end = () => (this.actors = this.actors.filter((other) => other !== actor));
      actor
        .work(this.contextOf(actor), actor)
        .then(end, (error) => {
          if (error instanceof Refusal) return end();
          if (!/^GitHub is down|did not get through/.test(error.message)) throw error;
          actor.resume = undefined;
        })
        .then(
          () => actor.paused(),
          (error) => actor.failed(error),
        );
    });
  }

  private contextOf(actor) {
    const { github } = this;
    const pause = () =>
      new Promise((resume) => {
        actor.resume = resume;
        actor.paused();
      });
    const after = (action) => pause().then(action);
    /** The answer is on its way for a while, and may be outdated when it comes. */
    const ask = async (read, stamp = 'readAt') => {
      const answer = await after(() => {
        if (github.down) throw new Error('GitHub is down');
        actor[stamp] = ++this.clock;
        return read();
      });
      return after(() => answer);
    };
    const send = async (message) => {
      const { name } = message.constructor;
      if (name === 'FindTask') return after(() => viewOf(TASK, this.state));
      if (name === 'ReadBranchHead') return ask(() => github.head);
      if (name === 'ReadPullState') {
        const { number } = message.data;
        return ask(() => {
          actor.mergeable = { clean: true, conflict: false }[github.merges[github.shown] ?? 'clean'];
          const state = number === github.pullRequest ? github.state : 'closed';
          return { number, state, sha: github.shown, base: 'main', mergeable: actor.mergeable };
        });
      }
      if (name === 'ReadChecks') {
        const read = () => {
          actor.checked = { sha: message.data.sha, state: github.checks[message.data.sha] ?? 'passed' };
          return { checks: [{ kind: 'run', id: 1, name: 'ci', state: actor.checked.state }], partial: false };
        };
        return ask(read, 'checksReadAt');
      }
      if (name === 'CheckRepoAccess') return { ...FIXED[name], canWrite: github.mayWrite };
      if (name in FIXED) return FIXED[name];
      if (message.streamId === TASK) return after(() => this.run(message, actor));
      throw new Error(`The model has no answer to ${name}`);
    };
    const mirrors = {
      // No folder holds the model's commits, so git finds none to be another's ancestor.
      refresh: () => ask(() => ({ dir: '/dev/null', refs: new Map([[REF, github.head]]) })),
      withScratch: async () => {
        const answer = await after(() => this.receive(actor));
        return after(() => answer);
      },
    };
    return {
      send,
      get: (type) => (type === Settings ? { noChecksSeconds: 0, checksSeconds: 3600 } : mirrors),
      texts: { put: async () => 'shop.text', find: async () => undefined },
      store: {
        load: async (decider) => (decider === task ? after(() => this.state) : undefined),
        run: async (decider, command) => decider === task && after(() => this.run(command, actor)),
      },
    };
  }

  /** What GitHub does with an approved push, and what git then says. */
  private receive(actor) {
    const { from, to, fates } = actor;
    const fate = fates[actor.attempts++] ?? 'taken';
    if (fate === 'refused' || this.github.head !== from) {
      return { status: 1, stdout: `!\t${to}:${REF}\t[remote rejected] (no)\n`, stderr: '' };
    }
    actor.sent = true;
    if (fate === 'delayed') this.strays.push({ from, to });
    else if (fate !== 'dropped') this.github.head = to;
    return fate === 'taken' ? { status: 0 } : { status: 128, stdout: '', stderr: 'returned error: 502' };
  }
}
