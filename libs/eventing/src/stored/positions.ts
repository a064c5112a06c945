import { EVENTS, type Connection } from '../connection.js';
import { Position } from './copy-format.js';

export async function reactorPositions({ manager }: Connection): Promise<Position[]> {
  const positions: Position[] = [];
  for await (const { config, ack_floor } of manager.consumers.list(EVENTS)) {
    if (!config.durable_name) continue;
    const opt_start_seq = Math.max(ack_floor.stream_seq + 1, config.opt_start_seq ?? 1);
    positions.push(Position.parse({ ...config, opt_start_seq }));
  }
  return positions;
}
