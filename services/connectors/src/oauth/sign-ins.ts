import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { FindPerson, Refusal, type Connector, type FinishConnectorSignIn, type SignInOffer } from '#contracts';
import { Bus, Locks, Secrets } from '#eventing';
import { Authority } from '../credentials/credential.js';
import { Credentials } from '../credentials/credentials.js';
import { asMember, type Membership } from '../credentials/membership.js';
import { signInName } from '../credentials/names.js';
import { Authorities } from './authorities.js';
import { OAuthProblem } from './problem.js';
import { deadLink, SignInLinks, type Link, type Visit } from './sign-in-links.js';

/** A member has one for each connector at most. `link` is the token that began it. */
const Unfinished = z.object({
  link: z.string(),
  state: z.string(),
  authority: Authority,
  url: z.string(),
  verifier: z.string(),
});
type Unfinished = z.infer<typeof Unfinished>;

type Return = FinishConnectorSignIn['data'];

/** From a link to a stored credential. Each step can be repeated, and any process can take the next. */
@Injectable()
export class SignIns {
  constructor(
    private readonly links: SignInLinks,
    private readonly authorities: Authorities,
    private readonly credentials: Credentials,
    private readonly locks: Locks,
    private readonly secrets: Secrets,
    private readonly bus: Bus,
  ) {}

  async offer(token: string, visit: Visit): Promise<SignInOffer> {
    const link = await this.links.find(token, visit);
    const { connector, workspace } = await this.subjectOf(link);
    const person = await this.bus.send(new FindPerson({ id: link.by }));
    return {
      title: connector.title,
      host: new URL(connector.url).host,
      workspace: workspace.name,
      person: person?.name ?? link.by,
      login: person?.github?.login,
    };
  }

  /** Gives the address of the vendor's page. */
  async begin(token: string, visit: Visit): Promise<string> {
    const link = await this.links.claim(token, visit);
    const { connector } = await this.subjectOf(link);
    const name = signInName(connector, link.by);
    return this.locks.hold(name, async () => {
      const earlier = await this.unfinished(name);
      if (earlier?.link === token) return earlier.url;
      const state = await this.links.beginSignIn(link);
      const authorization = await this.authorities.authorize(connector, state).catch(failed(connector));
      await this.credentials.keep(connector, link.by, name, { ...authorization, link: token, state });
      return authorization.url;
    });
  }

  async finish(returned: Return): Promise<Connector> {
    const { state } = returned;
    const link = await this.links.findSignIn(state, returned);
    const { connector } = await this.subjectOf(link);
    const name = signInName(connector, link.by);
    await this.locks.hold(name, async () => {
      if ((await this.links.findSignIn(state, returned)).done) return;
      const unfinished = await this.unfinished(name);
      if (unfinished?.state !== state) throw deadLink('A newer sign-in has taken the place of this one.');
      const code = codeIn(returned, unfinished, connector);
      const granted = await this.authorities.exchange(connector, unfinished, code).catch(failed(connector));
      await this.credentials.connect(connector, link.by, granted);
      await this.links.finishSignIn(state, link);
      await this.secrets.delete(name);
    });
    return connector;
  }

  private async unfinished(name: string): Promise<Unfinished | undefined> {
    return (await this.secrets.read(name, Unfinished)).value;
  }

  private async subjectOf(link: Link): Promise<Membership> {
    const membership = await asMember(link, this.bus);
    if (membership.connector.credentialsId !== link.credentialsId) throw deadLink('The connector has changed since.');
    return membership;
  }
}

const failed =
  ({ title }: Connector) =>
  (error: unknown): never => {
    if (!(error instanceof OAuthProblem)) throw error;
    throw new Refusal('sign-in-failed', `Signing in to ${title} failed. ${error.message}`);
  };

function codeIn({ code, iss, error }: Return, { authority }: Unfinished, { title }: Connector): string {
  const issuer = authority.metadata?.issuer;
  const isAnother = iss && issuer && iss.replace(/\/$/, '') !== issuer.replace(/\/$/, '');
  if (isAnother) throw deadLink('The answer came from another server than the one that was asked.');
  if (error === 'access_denied') throw deadLink(`Access to ${title} was declined.`);
  if (error || !code)
    throw deadLink(`${title} did not sign you in${/^\w{1,60}$/.test(error ?? '') ? ` (${error})` : ''}.`);
  return code;
}
