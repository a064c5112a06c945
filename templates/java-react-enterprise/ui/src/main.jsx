import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

async function get(path) {
  // By origin, since fetch refuses an address that inherits the page's user and password.
  const response = await fetch(`${location.origin}/api/${path}`);
  if (!response.ok) throw new Error(`/api/${path} gave ${response.status}`);
  return response.json();
}

function Records() {
  const [page, setPage] = useState({});
  useEffect(() => {
    Promise.all([get('me'), get('records')]).then(
      ([me, records]) => setPage({ me, records }),
      (error) => setPage({ error }),
    );
  }, []);

  if (page.error) return <p role="alert">{page.error.message}. Open this page through the gateway, on port 8080.</p>;
  if (!page.records) return <p>Loading…</p>;
  return (
    <>
      <h1>Records</h1>
      <p>Signed in as {page.me.name}</p>
      <ul>
        {page.records.map(({ id, name, added_by: addedBy }) => (
          <li key={id}>
            {name}, added by {addedBy}
          </li>
        ))}
      </ul>
    </>
  );
}

createRoot(document.getElementById('app')).render(<Records />);
