import type { Provider } from '@nestjs/common';
import { ReceiveSlackRequest, Refusal } from '#contracts';
import { Context, diskReadiness, handler, readiness } from '#eventing';
import { Slack } from '../slack/slack.js';
import { HttpLine } from './http.js';
import { Line } from './line.js';
import { Socket } from './socket.js';

function chooseLine(slack: Slack, context: Context): Line {
  const { appToken } = slack.settings;
  return appToken ? new Socket(appToken, slack, context) : new HttpLine(slack, context);
}

export const receivers: Provider[] = [
  { provide: Line, useFactory: chooseLine, inject: [Slack, Context] },
  readiness('slack-app', ({ get }) => get(Line).problem),
  diskReadiness('slack-app'),
  handler(ReceiveSlackRequest, async ({ data }, { get }) => {
    const line = get(Line);
    if (line instanceof HttpLine) return { answer: await line.receive(data) };
    throw new Refusal('socket-mode', 'This app uses Socket Mode, since ADJUTANT_SLACK_APP_TOKEN is set.');
  }),
];
