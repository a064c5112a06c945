import { once } from 'node:events';
import type { Page } from 'playwright-core';
import { WebSocket } from 'ws';
import { buttonsOf } from '../../services/playground/src/slack/block-kit/buttons.js';
import type { PlaygroundClient, ShownMessage } from './playground.js';
import { rfb } from './rfb.js';
import { until } from './until.js';

const urlIn = (shown?: { blocks?: ShownMessage['blocks'] }) => buttonsOf(shown?.blocks).find(({ url }) => url)?.url;

/** Presses Watch screen, or its like, on a message, and gives what that person alone is then shown. */
export async function pressWatch(
  playground: PlaygroundClient,
  user: string,
  message: ShownMessage,
  label = 'Watch screen',
) {
  const before = (await playground.messages(message.channel)).map(({ ts }) => ts);
  await playground.click(user, message, label);
  const answer = await playground.waitForMessage(
    message.channel,
    ({ ts, ephemeral_to }) => ephemeral_to === user && !before.includes(ts),
  );
  return { answer, url: urlIn(answer)! };
}

export async function linkFromHome(playground: PlaygroundClient, user: string) {
  await playground.openHomeTab(user, 'Bots');
  await playground.clickInView(user, 'home', 'Watch screen');
  const url = urlIn(await playground.waitForView(user, 'modal'))!;
  await playground.closeModal(user);
  return url;
}

export const exchange = (link: string, origin = new URL(link).origin) =>
  fetch(link, {
    method: 'POST',
    headers: { origin, 'content-type': 'application/json' },
    body: JSON.stringify({ token: new URL(link).hash.slice(1) }),
  });

/** The address of a link's page, and the cookie that opens it. */
export async function sessionFrom(link: string) {
  const response = await exchange(link);
  const url = new URL((await response.json()).path, link).href;
  return { url, cookie: response.headers.get('set-cookie')!.split(';')[0] };
}

/** A page's socket without the page. `status` is 101 if it opened. */
export async function dial(url: string, headers: Record<string, string>, tls: { ca?: string } = {}) {
  const socket = new WebSocket(url.replace('http', 'ws'), {
    ...tls,
    headers: { origin: new URL(url).origin, ...headers },
  });
  const line = {
    socket,
    news: [] as Record<string, unknown>[],
    bytes: 0,
    closed: new Promise<number>((resolve) => socket.once('close', resolve)),
  };
  socket.on('error', () => undefined);
  socket.on('message', (data: Buffer, isBinary) =>
    isBinary ? (line.bytes += data.length) : line.news.push(JSON.parse(data.toString())),
  );
  const status = await new Promise<number>((resolve) => {
    socket.once('open', () => resolve(101));
    socket.once('unexpected-response', (_request, { statusCode }) => {
      resolve(statusCode!);
      socket.terminate();
    });
  });
  return Object.assign(line, { status });
}

/** A viewer that speaks RFB itself, so that no page holds back its keys. */
export async function bareViewer(pageUrl: string, cookie: string) {
  const line = await dial(`${pageUrl}/screen`, { cookie });
  await until('the greeting', () => line.bytes);
  line.socket.send(Buffer.concat([rfb.handshake(), rfb.pixelFormat(), rfb.encodings([0])]));
  // The greeting, the security types, their result, and the screen's size and format.
  await until('the handshake', () => line.bytes >= 12 + 2 + 4 + 24);
  return Object.assign(line, {
    order: (type: string) => line.socket.send(JSON.stringify({ type })),
    /** Resolves once a picture that was asked for after the keys has come. */
    async type(text: string) {
      const symbols = [...text].map((letter) => (letter === '\n' ? 0xff0d : letter.charCodeAt(0)));
      const before = line.bytes;
      const keys = symbols.flatMap((symbol) => [rfb.key(symbol, true), rfb.key(symbol, false)]);
      line.socket.send(Buffer.concat([...keys, rfb.update(16, 16)]));
      while (line.bytes < before + 16 * 16 * 4) await once(line.socket, 'message');
    },
  });
}

/** Where a pixel of the computer's screen is on the page. */
export async function pointOf(page: Page, x: number, y: number) {
  const box = (await page.locator('.glass canvas').boundingBox())!;
  return [box.x + (x * box.width) / 1280, box.y + (y * box.height) / 800] as const;
}

export const pixelAt = (page: Page, x: number, y: number) =>
  page
    .locator('.glass canvas')
    .evaluate(
      (canvas: HTMLCanvasElement, [x, y]) => [...canvas.getContext('2d')!.getImageData(x, y, 1, 1).data],
      [x, y],
    );
