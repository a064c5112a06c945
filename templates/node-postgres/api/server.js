import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import pg from 'pg';

const database = new pg.Pool({ connectionString: process.env.DATABASE_URL });
database.on('error', (error) => console.error(error.message));

async function answer(request) {
  if (request.url !== '/records') return [404, { error: 'There is only /records.' }];
  if (request.method === 'GET') return [200, (await database.query('select id, name from records order by id')).rows];
  if (request.method !== 'POST') return [405, { error: 'Use GET or POST.' }];
  const name = (await json(request).catch(() => undefined))?.name;
  if (typeof name !== 'string' || !name) return [400, { error: 'Send JSON with a name.' }];
  const { rows } = await database.query('insert into records (name) values ($1) returning id, name', [name]);
  return [201, rows[0]];
}

const port = process.env.PORT ?? 3000;
createServer(async (request, response) => {
  const [status, body] = await answer(request).catch((error) => [500, { error: error.message }]);
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}).listen(port, () => console.log(`Listening on ${port}`));
