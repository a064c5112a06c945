const headers = { authorization: `Basic ${btoa('alice:alice-password')}`, 'content-type': 'application/json' };

for (const name of ['alpha', 'bravo', 'charlie']) {
  const body = JSON.stringify({ name });
  const response = await fetch('http://127.0.0.1:8080/api/records', { method: 'POST', headers, body });
  if (!response.ok) throw new Error(`Adding ${name} gave ${response.status}: ${await response.text()}`);
  console.log(`Added ${name}`);
}
