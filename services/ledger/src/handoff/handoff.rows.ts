import { Column, Entity, PrimaryColumn, type EntityManager } from 'typeorm';
import type { Handoff } from '#contracts';
import { projection, sequenceColumn } from '#eventing';

@Entity('handoff')
export class HandoffRow {
  @PrimaryColumn('text') id!: string;
  @Column(sequenceColumn) sequence!: number;
  @Column('text') taskId!: string;
  /** The bot or issue it came from. */
  @Column('text') source!: string;
  @Column('integer') followUps!: number;
  @Column('jsonb') state!: Handoff;
}

export const sourceOf = (origin: { botId: string } | { repo: string; issue: number }): string =>
  'botId' in origin ? origin.botId : `${origin.repo.toLowerCase()}#${origin.issue}`;

const dropThoseOfDeletedTasks = (manager: EntityManager): Promise<unknown> =>
  manager.query('DELETE FROM handoff WHERE NOT EXISTS (SELECT FROM task WHERE task.id = handoff."taskId")');

export const handoffRows = projection({
  'handoff.made': ({ streamId: id, sequence, data: state }, rows) => {
    rows.insert(HandoffRow, {
      id,
      sequence,
      taskId: state.taskId,
      source: sourceOf(state.origin),
      followUps: 0,
      state,
    });
    // Its project may have been deleted since its task was filed.
    rows.afterwards(dropThoseOfDeletedTasks);
  },
  'task.project-deleted': (_event, rows) => rows.afterwards(dropThoseOfDeletedTasks),
  'handoff.followed-up': ({ streamId }, rows) =>
    rows.change(HandoffRow, streamId, (row) => row && { ...row, followUps: row.followUps + 1 }),
});
