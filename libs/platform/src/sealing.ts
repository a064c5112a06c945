import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { OperatorError } from './errors.js';
import { generatedOnce } from './generated-once.js';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The home's one key, made on first use. Every other secret is sealed with it or derived from it. */
export class HomeKey {
  private readonly file: string;
  private readonly key: Buffer;

  constructor(home: string) {
    this.file = join(home, 'secret.key');
    this.key = Buffer.from(generatedOnce(this.file, () => randomBytes(32).toString('hex')).trim(), 'hex');
    if (this.key.length !== 32) throw new OperatorError(`${this.file} is damaged; put back the copy from a backup`);
  }

  /** The name is sealed in with the value, so one secret cannot be passed off as another. */
  seal(name: string, value: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.key, nonce).setAAD(Buffer.from(name));
    return Buffer.concat([nonce, cipher.update(value, 'utf8'), cipher.final(), cipher.getAuthTag()]).toString('base64');
  }

  unseal(name: string, sealed: string): string {
    const bytes = Buffer.from(sealed, 'base64');
    try {
      const decipher = createDecipheriv(CIPHER, this.key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(name)).setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    } catch {
      throw new OperatorError(`${name} cannot be opened with ${this.file}; it is damaged, or another key sealed it`);
    }
  }

  /** A password that need not be stored. It is safe in a URL. */
  derive(purpose: string): string {
    return createHmac('sha256', this.key).update(purpose).digest('hex');
  }
}
