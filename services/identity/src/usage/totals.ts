import { IsNull, type EntityManager, type FindOptionsWhere } from 'typeorm';
import { Usage } from '#contracts';
import { UsageRow } from './usage.rows.js';

export type Selection = FindOptionsWhere<UsageRow>[];

const SUMS = Usage.keyof().options.map((name) => `COALESCE(SUM((turn.usage->>'${name}')::float8), 0) AS "${name}"`);

export const totalOf = async (rows: EntityManager, selection: Selection): Promise<Usage> =>
  Usage.parse(await rows.createQueryBuilder(UsageRow, 'turn').select(SUMS).where(selection).getRawOne());

/** What a cap counts. A bot is in no workspace, so it counts for its owner in each of theirs, and for none as a whole. */
export const countedBy = ({ workspaceId, personId }: { workspaceId: string; personId?: string }): Selection =>
  personId
    ? [
        { personId, workspaceId },
        { personId, projectId: IsNull() },
      ]
    : [{ workspaceId }];

export const onDays = (day: FindOptionsWhere<UsageRow>['day'], selection: Selection): Selection =>
  selection.map((where) => ({ ...where, day }));
