import { Injectable } from '@nestjs/common';
import { FindHomeRecipe, FindProject, FindRunningTurn, idFrom, isJob, laneOf, ReadProjectConfig } from '#contracts';
import type { HomeRecipe, KeepHome, Turn } from '#contracts';
import { Context, NewHomes } from '#eventing';
import { isDiskLow, logger, messageOf, Settings } from '#platform';
import { ComputerProvider, type HomeCopier } from '../providers/provider.js';
import { screen } from '../screen/screen.js';
import { Shelf } from './shelf.js';

const log = logger('computers');

/** A job waits for the copy, and the gateway waits a minute for an answer. */
const PACK_SECONDS = 45;
const USED = 'The home was used before it had been copied.';

/** The POSIX format keeps times to the nanosecond, which build tools compare. */
export const packFlags = (leftOut: string[]): string[] => [
  ...['--create', '--format=posix', '--sparse', '--numeric-owner', '--warning=no-file-ignored'],
  ...['--anchored', '--no-wildcards', ...leftOut.map((path) => `--exclude=./${path}`)],
];

/** Keeps an engineer's home as its set-up left it, and gives copies to the project's later engineers. */
@Injectable()
export class PreparedHomes {
  private readonly shelf: Shelf;

  constructor(
    private readonly settings: Settings,
    private readonly context: Context,
    private readonly provider: ComputerProvider,
    private readonly homes: NewHomes,
  ) {
    this.shelf = new Shelf(settings.home);
  }

  /** Before the turn's computer starts: gives it the prepared home if one fits, and notes how its home began. */
  async furnish(turn: Turn): Promise<void> {
    const { id, agent, computerId } = turn;
    if (agent.kind !== 'engineer' || agent.resumed) return;
    const copier = await this.provider.copierFor?.(computerId);
    if (!copier || copier.hasHome(computerId)) return this.homes.note(id, { state: 'used' });
    const recipe = await this.copyIn(turn, agent.projectId, copier).catch(async (error: unknown) => {
      log.warn({ computer: computerId }, `A job sets up as usual, since its prepared home failed: ${messageOf(error)}`);
      await this.shelf.clear(agent.projectId);
    });
    await this.homes.note(id, recipe ? { state: 'copied', recipe } : { state: 'untouched' });
  }

  /** Gives the reason if it is not kept. */
  async keep({ turn, recipe, leftOut }: KeepHome['data']): Promise<string | undefined> {
    const { agent, computerId } = turn;
    const copier = await this.provider.copierFor?.(computerId);
    if (!copier || !isJob(agent) || (await this.homes.of(turn.id)).state !== 'untouched') return USED;
    const { projectId } = agent;
    const signal = AbortSignal.timeout(PACK_SECONDS * 1000);
    try {
      const key = await this.keyOf(recipe, computerId, copier);
      if (this.shelf.has(projectId, key)) return 'Another job has just kept the same.';
      const archive = this.aboveReserve(copier.pack(computerId, packFlags(leftOut), signal));
      if (!(await this.shelf.put(projectId, key, archive, () => this.wasLeftAlone(turn)))) return USED;
    } catch (error) {
      return signal.aborted ? `Copying took over ${PACK_SECONDS} seconds.` : `Copying failed: ${messageOf(error)}`;
    }
    // A deletion or a new secret may have cleared up just before this.
    return (await this.clearIfBarred(projectId)) ? 'The project now has secrets, or was deleted.' : undefined;
  }

  /** Says whether the project had a prepared home that it may not have. */
  async clearIfBarred(projectId: string): Promise<boolean> {
    if (!this.shelf.projects().includes(projectId)) return false;
    const { send } = this.context;
    const project = await send(new FindProject({ id: projectId }));
    if (project && !(await send(new ReadProjectConfig({ projectId }))).config.secrets.length) return false;
    await this.shelf.clear(projectId);
    return true;
  }

  async sweep(now: Date): Promise<void> {
    await this.shelf.sweep(now);
    for (const projectId of this.shelf.projects()) await this.clearIfBarred(projectId);
  }

  /** A cache must not use the room that is kept for acknowledged work. */
  private async *aboveReserve(archive: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const piece of archive) {
      if (isDiskLow(this.settings)) throw new Error("Adjutant's disk is nearly full.");
      yield piece;
    }
  }

  private async copyIn(turn: Turn, projectId: string, copier: HomeCopier): Promise<HomeRecipe | undefined> {
    if (!this.shelf.projects().includes(projectId)) return undefined;
    const recipe = await this.context.send(new FindHomeRecipe({ turn }));
    if (!recipe) return undefined;
    const key = await this.keyOf(recipe, turn.computerId, copier);
    const copied = await this.shelf.read(projectId, key, (archive) => copier.unpack(turn.computerId, archive));
    return copied ? recipe : undefined;
  }

  private async keyOf({ digest }: HomeRecipe, computerId: string, copier: HomeCopier): Promise<string> {
    return idFrom(digest, await copier.systemOf(computerId), ...this.settings.companyCertificates);
  }

  /** Asked after the copy: nobody has driven the computer, no later turn has had it, and its agent has not begun. */
  private async wasLeftAlone(turn: Turn): Promise<boolean> {
    const { send, store } = this.context;
    if (await store.load(screen, turn.computerId)) return false;
    const running = await send(new FindRunningTurn({ laneId: laneOf(turn) }));
    return running?.turn.id === turn.id && this.homes.use(turn.id);
  }
}
