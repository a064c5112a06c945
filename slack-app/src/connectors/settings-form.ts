import { ConnectorAuth, ConnectorSettings, parseOrRefuse, Refusal, wrongField } from '#contracts';
import { MIN_TELLING } from '#worker-protocol';
import { FieldError, type Submission } from '../controls/controls.js';

type Values = Submission['values'];

function wordsIn(typed = ''): string[] | undefined {
  const words = typed.split(/[\s,`]+/).filter(Boolean);
  return words.length ? words : undefined;
}

/** It is checked before anything is saved, since it is stored in a second step. */
export function clientSecretFrom({ clientId, clientSecret }: Values): string | undefined {
  if (!clientSecret) return undefined;
  if (!clientId) throw new FieldError('clientId', 'A client secret needs its client id.');
  if (!/^[!-~]+$/.test(clientSecret)) throw new FieldError('clientSecret', 'It must be one word of plain characters.');
  if (clientSecret.length < MIN_TELLING) throw new FieldError('clientSecret', 'That is too short to be a secret.');
  return clientSecret;
}

export function settingsFrom(values: Values, name: string): ConnectorSettings {
  const { title = name, url = '', header, clientId } = values;
  const auth = parseOrRefuse(ConnectorAuth, values.auth, 'kind of sign-in');
  const allowedTools = wordsIn(values.allowedTools);
  if (values.allowedTools && !allowedTools) throw new FieldError('allowedTools', 'Name a tool, or leave this empty.');
  if (values.clientSecret && auth !== 'oauth') throw new FieldError('clientSecret', 'Only OAuth uses a client secret.');
  const approvalWaived = Boolean(values.approvalWaived);
  return { title, url, auth, header, clientId, scopes: wordsIn(values.scopes), allowedTools, approvalWaived };
}

/** Shows a refusal under the field that it is about, if the form has that field. */
export const underField =
  (values: Values) =>
  (error: unknown): never => {
    if (!(error instanceof Refusal)) throw error;
    const fields = ['name' as const, ...ConnectorSettings.keyof().options];
    const field = fields.find((one) => wrongField(one) === error.code && one in values);
    throw field ? new FieldError(field, error.message) : error;
  };
