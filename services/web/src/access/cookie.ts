/** Browsers share cookies between a host's ports, so each instance on one machine needs a name of its own. */
function cookieName(publicUrl: string): string {
  const { protocol, port } = new URL(publicUrl);
  return `${protocol === 'https:' ? '__Host-' : ''}adjutant${port && `-${port}`}`;
}

export function sessionCookie(publicUrl: string, token: string, seconds: number, suffix = ''): string {
  const secure = publicUrl.startsWith('https:') ? '; Secure' : '';
  return `${cookieName(publicUrl)}${suffix}=${token}; Path=/; Max-Age=${seconds}; HttpOnly; SameSite=Lax${secure}`;
}

export function tokenIn(publicUrl: string, header = '', suffix = ''): string | undefined {
  const start = `${cookieName(publicUrl)}${suffix}=`;
  return header
    .split(/;\s*/)
    .find((cookie) => cookie.startsWith(start))
    ?.slice(start.length);
}
