import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { createShop } from '../server.js';

async function get(path) {
  const shop = createShop().listen(0, '127.0.0.1');
  await once(shop, 'listening');
  try {
    const response = await fetch(`http://127.0.0.1:${shop.address().port}${path}`);
    return { status: response.status, text: await response.text() };
  } finally {
    shop.close();
    shop.closeAllConnections();
  }
}

test('the home page names the shop', async () => {
  assert.match((await get('/')).text, /<h1>Acme Shop<\/h1>/);
});

test('every product has a name and a price', async () => {
  const products = JSON.parse((await get('/api/products')).text);
  assert.ok(products.length > 0);
  for (const { name, cents } of products) assert.ok(name && cents > 0);
});

test('an unknown page is not found', async () => {
  assert.equal((await get('/nowhere')).status, 404);
});
