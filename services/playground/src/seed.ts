export interface PlaygroundSeed {
  /** `id` is the Slack user id. People with `github` are signed in. */
  people: { id: string; name: string; timeZone: string; github?: { login: string; id: number }; guest?: boolean }[];
  /** `members` leaves out the owner. */
  workspace: { name: string; owner: string; members: string[] };
  project: { name: string; repo: string; channel: string };
}

export const playgroundSeed: PlaygroundSeed = {
  people: [
    { id: 'ada', name: 'Ada', timeZone: 'Europe/London', github: { login: 'ada', id: 1001 } },
    { id: 'ben', name: 'Ben', timeZone: 'America/New_York', github: { login: 'ben', id: 1002 } },
    { id: 'gus', name: 'Gus', timeZone: 'America/Sao_Paulo', guest: true },
    { id: 'dee', name: 'Dee', timeZone: 'Asia/Tokyo' },
  ],
  workspace: { name: 'acme', owner: 'ada', members: ['ben'] },
  project: { name: 'shop', repo: 'acme/shop', channel: 'shop' },
};
