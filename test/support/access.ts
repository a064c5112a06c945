import { contentOf, type PlaygroundClient, type ShownMessage } from './playground.js';

export async function chooseAccess(playground: PlaygroundClient, mode: string, user = 'ada') {
  const label = () =>
    playground.waitFor(
      'the Access button',
      () => playground.views(user),
      ({ home }) => /"(Access: [^"]+)"/.exec(JSON.stringify(home ?? {}))?.[1],
    );
  await playground.openHomeTab(user, 'Bots');
  if ((await label()) === `Access: ${mode}`) return;
  await playground.clickInView(user, 'home', await label());
  await playground.waitForView(user, 'modal');
  await playground.submitModal(user, { Mode: mode });
  await playground.waitFor(mode, label, (shown) => shown === `Access: ${mode}`);
}

/** The exact text that these messages show as code. */
export const codeIn = (...messages: Pick<ShownMessage, 'blocks'>[]) =>
  messages
    .flatMap(({ blocks = [] }) => blocks.flatMap((block) => (block.type === 'rich_text' ? block.elements : [])))
    .flatMap((part) => (part.type === 'rich_text_preformatted' ? part.elements : []))
    .map(({ text }) => text)
    .join('');

export const isCallCard = (message: ShownMessage) =>
  /\*(Run a command|Change files|Use a tool)\*/.test(contentOf(message));

export const command = (text: string) => ({ tool: 'bash', input: { command: text, description: 'A step' } });
