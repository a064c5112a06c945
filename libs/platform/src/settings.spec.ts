import { expect, test } from '@jest/globals';
import { Settings } from './settings.js';

test('an empty variable is unset, and spaces and case are forgiven', () => {
  const settings = new Settings({ ADJUTANT_PORT: ' 8000 ', NATS_URL: '', ADJUTANT_COMPUTERS: 'Sandbox' });
  expect(settings).toMatchObject({ port: 8000, natsUrl: undefined, computers: 'sandbox' });
});

test.each([
  [{ ADJUTANT_PORT: 'eighty' }, 'ADJUTANT_PORT must be a port number from 1 to 65535'],
  [{ ADJUTANT_PORT: '80.5' }, 'ADJUTANT_PORT must be a whole number'],
  [{ ADJUTANT_PORT: '9', ADJUTANT_PLAYGROUND_PORT: '9' }, 'they must differ'],
  [{ ADJUTANT_COMPUTERS: 'host' }, 'ADJUTANT_COMPUTERS must be one of sandbox, docker, kubernetes'],
  [{ ADJUTANT_COMPUTERS: 'kubernetes' }, 'ADJUTANT_KUBERNETES_URL must be set too'],
  [{ ADJUTANT_KUBERNETES_URL: 'http://cluster.example.org' }, 'ADJUTANT_KUBERNETES_URL must be a URL like https:'],
  [
    { ADJUTANT_COMPUTERS: 'kubernetes', ADJUTANT_KUBERNETES_URL: 'https://cluster.example.org' },
    'ADJUTANT_COMPUTER_IMAGE must be set too',
  ],
  [{ ADJUTANT_KUBERNETES_GATEWAY: 'gateway:7402' }, 'with no port'],
  [{ ADJUTANT_MODEL_URL: 'localhost:11434' }, 'ADJUTANT_MODEL_URL must be a URL'],
  [{ ADJUTANT_PRIVATE_HOSTS: 'db.lan, 10.0.0.0/99' }, 'ADJUTANT_PRIVATE_HOSTS must list host names'],
  [{ ADJUTANT_MODEL_KEY: 'key' }, 'ADJUTANT_MODEL_URL must be set too'],
])('%j is refused', (env, reason) => expect(() => new Settings(env)).toThrow(reason));

test('an error does not repeat a password', () => {
  const wrong = () => new Settings({ DATABASE_URL: 'mysql://me:hunter2@host/db' });
  expect(wrong).toThrow('DATABASE_URL');
  expect(wrong).not.toThrow('hunter2');
});
