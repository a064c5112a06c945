import { JsonContains } from 'typeorm';
import { FindProjectActivity, FindProjectOfComputer } from '#contracts';
import { handler } from '#eventing';
import { AgentsRows, RunningTurnRow } from '../agents.rows.js';
import { windDownDeletedProjects } from './project.reactors.js';
import { ProjectComputerRow, ProjectRows } from './project.rows.js';

export const projectProviders = [
  ProjectRows,
  windDownDeletedProjects,

  handler(FindProjectActivity, async ({ data: { projectId } }, { get }) => {
    const [turns, computers] = await Promise.all([get(AgentsRows).current(), get(ProjectRows).current()]);
    if (await turns.existsBy(RunningTurnRow, { turn: JsonContains({ agent: { projectId } }) })) return 'working';
    if (await computers.existsBy(ProjectComputerRow, { projectId, status: 'on' })) return 'idle';
    return (await computers.existsBy(ProjectComputerRow, { projectId })) ? 'sleeping' : 'idle';
  }),

  handler(
    FindProjectOfComputer,
    async ({ data: { computerId: id } }, { get }) =>
      (await (await get(ProjectRows).current()).findOneBy(ProjectComputerRow, { id }))?.projectId,
  ),
];
