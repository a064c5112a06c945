// Stands in for the worker: dials the gateway's socket, shows its credential, and runs the shell commands it is sent.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

if (existsSync(`${process.env.HOME}/crash`)) throw new Error('The probe was told to crash');

function dial() {
  const socket = connect(process.env.ADJUTANT_SOCKET).on('close', () => setTimeout(dial, 50));
  const say = (value) => socket.write(`${JSON.stringify(value)}\n`);
  say(readFileSync(process.env.ADJUTANT_CREDENTIAL_FILE, 'utf8'));
  createInterface(socket)
    .on('error', () => undefined)
    .on('line', (line) => {
      const { status, stdout, stderr } = spawnSync('bash', ['--norc', '-c', JSON.parse(line)], { encoding: 'utf8' });
      say({ ok: status === 0, output: `${stdout}${stderr}`.trim() });
    });
}
dial();
