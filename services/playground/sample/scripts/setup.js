import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const root = new URL('../', import.meta.url);
const [, ...rows] = readFileSync(new URL('data/products.csv', root), 'utf8').trim().split('\n');
const products = rows.map((row) => row.split(',')).map(([name, cents]) => ({ name, cents: Number(cents) }));

mkdirSync(new URL('build/', root), { recursive: true });
writeFileSync(new URL('build/catalog.json', root), JSON.stringify(products));
console.log(`Built a catalog of ${products.length} products.`);
