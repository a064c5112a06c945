export { CommandHandler } from '@event-driven-io/emmett';
export { getPostgreSQLEventStore } from '@event-driven-io/emmett-postgresql';
export { default as pg } from 'pg';
