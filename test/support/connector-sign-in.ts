/** Makes the requests that a person's browser makes on the way from a sign-in link to a connected account. */
export function signInBrowser(cookies: string[] = []) {
  let mark = '';
  const post = async (url: URL, body: object) => {
    const response = await fetch(url.origin + url.pathname, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        origin: url.origin,
        cookie: [...cookies, mark].join('; '),
        connection: 'close',
      },
      body: JSON.stringify(body),
    });
    mark = response.headers.get('set-cookie')?.split(';')[0] ?? mark;
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    return answer;
  };
  const tokenOf = (link: string) => ({ token: new URL(link).hash.slice(1) });
  const browser = {
    offer: (link: string) => post(new URL('/connectors/sign-in/offer', link), tokenOf(link)),
    /** Gives the address of the vendor's page. */
    begin: async (link: string): Promise<string> => (await post(new URL(link), tokenOf(link))).url,
    /** Gives the address that the vendor sends the browser back to. */
    consent: async (page: string) => (await fetch(page, { redirect: 'manual' })).headers.get('location')!,
    finish: (callback: string) => post(new URL(callback), Object.fromEntries(new URL(callback).searchParams)),
    signIn: async (link: string) => browser.finish(await browser.consent(await browser.begin(link))),
  };
  return browser;
}
