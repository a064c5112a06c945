import { contentOf, type PlaygroundClient, type ShownMessage } from './playground.js';

export const codeOn = (card: ShownMessage) => /\b[A-Z]{4}-[A-Z]{4}\b/.exec(contentOf(card))?.[0];

/** The card in someone's DM that shows a code now. */
export const waitForCode = (playground: PlaygroundClient, person: string) =>
  playground.waitForMessage(`dm-${person}`, (message) => message.bot_id && codeOn(message));

/** Enters the code on GitHub as `login`, and gives the card once it no longer shows one. */
export async function enterCode(playground: PlaygroundClient, person: string, login = person, answer = 'approve') {
  const card = await waitForCode(playground, person);
  await playground.post(`/github/device/${answer}`, { user: login, code: codeOn(card) });
  return playground.waitForMessage(card.channel, (message) => message.ts === card.ts && !codeOn(message));
}

/**
 * Signs someone in as they would, from App Home, so that they hold real tokens. It works for the seeded people too.
 * The identity service and the Slack app must be running, with the playground's Slack and GitHub settings.
 */
export async function signIn(playground: PlaygroundClient, person: string, login = person) {
  await playground.openHomeTab(person, 'Settings');
  const label = await playground.waitFor(
    `a sign-in button in ${person}'s App Home`,
    () => playground.views(person),
    ({ home }) => /"(Sign in (?:again|with GitHub))"/.exec(JSON.stringify(home ?? {}))?.[1],
  );
  await playground.clickInView(person, 'home', label);
  const card = await enterCode(playground, person, login);
  if (!card.text.includes('Signed in')) throw new Error(`${person} was not signed in: ${card.text}`);
}
