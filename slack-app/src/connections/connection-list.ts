import { ListConnections } from '#contracts';
import { connectionRow, runsButton } from '../cards/connections.js';
import type { HomeList } from '../home/list.js';

export const yourConnections: HomeList = {
  id: 'connections',
  title: 'Connections for your bots',
  rows: async (personId, { send }) =>
    (await send(new ListConnections({ personId }))).map((connection) => () => connectionRow(connection)),
  footer: runsButton(),
};
