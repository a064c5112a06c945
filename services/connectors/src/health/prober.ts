import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { idFrom } from '#contracts';
import { guardedFetch, KeyedQueue, Settings, type Guard } from '#platform';
import type { Connection } from '../connections/definition.js';
import { fill } from '../connections/placeholders.js';
import type { Values } from '../connections/values.js';
import { answerTo, jsonOf, type Answer, type Question } from './answer.js';
import type { Probe, SignIn } from './check.js';
import { googleGrant } from './google-key.js';
import { isSuccess, judgeProbe, judgeService, judgeSignIn, PATIENCE, unknown, type Finding } from './judge.js';
import { reachOf } from './reach.js';
import type { Environment } from './services.js';

const Token = z.object({ access_token: z.string().min(1), expires_in: z.number().catch(0) });
const SPARE_SECONDS = 60;

const filled = (templates: Values, values: Values): Values =>
  Object.fromEntries(Object.entries(templates).map(([name, template]) => [name, fill(template, values)]));

/** Only a field that is an address can say where a request goes. */
export function urlOf(template: string, { fields }: Pick<Connection, 'fields'>, values: Values): string {
  const isAddress = (key: string): boolean => fields[key]?.kind === 'url' || fields[key]?.kind === 'host';
  const parts = Object.entries(values).map(([key, value]) => [key, isAddress(key) ? value : encodeURIComponent(value)]);
  return fill(template, Object.fromEntries(parts));
}

function headersOf({ auth, header = '', secret = '' }: Environment): Values {
  if (auth === 'none') return {};
  return auth === 'bearer' ? { authorization: `Bearer ${secret}` } : { [header.toLowerCase()]: secret };
}

/** Makes the requests of a check. */
@Injectable()
export class Prober {
  readonly guard: Guard;
  readonly patience = { ...PATIENCE };
  /** Authorization headers, by what they were signed in with. Forgetting one costs a sign-in. */
  private readonly signedIn = new LRUCache<string, string>({ max: 5000 });
  private readonly signIns = new KeyedQueue();

  constructor(settings: Settings) {
    this.guard = { ...reachOf(settings.healthHosts), network: settings };
  }

  async environment(environment: Environment): Promise<Finding> {
    const answer = await this.ask({ url: environment.url, headers: headersOf(environment) });
    return judgeService(answer, environment.auth !== 'none', this.patience);
  }

  async probe(probe: Probe, connection: Connection, values: Values): Promise<Finding> {
    const question = { url: urlOf(probe.url, connection, values), headers: filled(probe.headers, values) };
    const signIn = connection.check?.signIn;
    if (!signIn) return judgeProbe(await this.ask(question), probe.expect, this.patience);

    const key = idFrom(connection.name, JSON.stringify(values));
    const wasKept = this.signedIn.has(key);
    const authorization = await this.signIns.run(
      key,
      async () => this.signedIn.get(key) ?? this.signIn(key, signIn, urlOf(signIn.url, connection, values), values),
    );
    if (typeof authorization !== 'string') return authorization;
    const answer = await this.ask({ ...question, headers: { ...question.headers, authorization } });
    if ('status' in answer && answer.status === 401) {
      this.signedIn.delete(key);
      // A token can be ended before its time.
      if (wasKept) return this.probe(probe, connection, values);
    }
    return judgeProbe(answer, probe.expect, this.patience);
  }

  private async signIn(key: string, signIn: SignIn, url: string, values: Values): Promise<string | Finding> {
    const form =
      signIn.kind === 'form'
        ? filled(signIn.form, values)
        : googleGrant(fill(signIn.key, values), fill(signIn.scope, values), url, new Date());
    if (!form) return unknown("Its key is not a service account's JSON key: connect it again");
    const answer = await this.ask({ url, form });
    const token = 'status' in answer && isSuccess(answer) && Token.safeParse(jsonOf(answer.body)).data;
    if (!token) return judgeSignIn(answer, this.patience);
    const authorization = `${signIn.kind === 'form' ? signIn.scheme : 'Bearer'} ${token.access_token}`;
    const ttl = Math.floor((token.expires_in - SPARE_SECONDS) * 1000);
    if (ttl > 0) this.signedIn.set(key, authorization, { ttl });
    return authorization;
  }

  private ask(question: Question): Promise<Answer> {
    return answerTo(question, guardedFetch(this.guard), this.patience.deadlineMs);
  }
}
