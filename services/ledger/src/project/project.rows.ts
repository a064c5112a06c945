import { Column, Entity, PrimaryColumn } from 'typeorm';
import { projection } from '#eventing';

@Entity('project')
export class ProjectRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') workspaceId!: string;
  @Column('text') name!: string;
  @Column('text') repo!: string;
  /** GitHub ignores case in a repo's name. */
  @Column('text') repoKey!: string;
  @Column('text') createdBy!: string;
  @Column('text', { nullable: true }) channel!: string | null;
}

export const projectRows = projection({
  'project.created': ({ streamId: id, data }, rows) =>
    rows.insert(ProjectRow, { id, ...data, repoKey: data.repo.toLowerCase(), channel: null }),
  'project.channel-bound': ({ streamId, data: { channel } }, rows) => rows.update(ProjectRow, streamId, { channel }),
  'registry.bound': ({ data: { projectId, channel } }, rows) => rows.update(ProjectRow, projectId, { channel }),
  'registry.unbound': ({ data: { projectId } }, rows) => rows.update(ProjectRow, projectId, { channel: null }),
  'project.deleted': ({ streamId }, rows) => rows.delete(ProjectRow, streamId),
});
