import { Column, Entity, PrimaryColumn } from 'typeorm';
import { TaskEvent, type Task } from '#contracts';
import { onEvery, projection, sequenceColumn } from '#eventing';
import { evolveTask } from './evolve-task.js';

@Entity('task')
export class TaskRow {
  @PrimaryColumn('text') id!: string;
  @Column(sequenceColumn) sequence!: number;
  @Column('text') projectId!: string;
  @Column('integer') number!: number;
  @Column('text') status!: string;
  @Column('text') requester!: string;
  @Column('text') repoKey!: string;
  @Column('text') branch!: string;
  @Column('timestamptz') activeAt!: Date;
  @Column('jsonb') state!: Task;
}

export const taskRows = projection(
  onEvery(TaskEvent, (event, rows) =>
    rows.change(TaskRow, event.streamId, (row) => {
      const state = evolveTask(row?.state, event);
      if (!state || state.deletedProject) return undefined;
      const { projectId, number, status, requester, branch } = state;
      const found = { projectId, number, status, requester, branch, repoKey: state.repo.toLowerCase() };
      return {
        id: event.streamId,
        sequence: row?.sequence ?? event.sequence,
        ...found,
        activeAt: new Date(event.time),
        state,
      };
    }),
  ),
);
