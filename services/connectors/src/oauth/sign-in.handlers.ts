import {
  BeginConnectorSignIn,
  FinishConnectorSignIn,
  IssueConnectorLink,
  ReadConnectorLink,
  Refusal,
} from '#contracts';
import { handler } from '#eventing';
import { isLoopback, Settings } from '#platform';
import { asMember } from '../credentials/membership.js';
import { SignInLinks } from './sign-in-links.js';
import { SignIns } from './sign-ins.js';

export const signInHandlers = [
  handler(IssueConnectorLink, async ({ data }, context) => {
    const { connector } = await asMember(data, context);
    if (connector.auth !== 'oauth') throw new Refusal('no-sign-in', `${connector.title} has no sign-in.`);
    const url = await context.get(SignInLinks).issue(connector, data.by);
    return { url, seconds: context.get(Settings).linkSeconds, local: isLoopback(url) };
  }),
  handler(ReadConnectorLink, ({ data }, { get }) => get(SignIns).offer(data.token, data)),
  handler(BeginConnectorSignIn, async ({ data }, { get }) => ({ url: await get(SignIns).begin(data.token, data) })),
  handler(FinishConnectorSignIn, async ({ data }, { get }) => ({ title: (await get(SignIns).finish(data)).title })),
];
