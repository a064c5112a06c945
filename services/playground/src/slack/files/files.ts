import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { TEAM } from '../directory.js';
import type { Table } from '../table.js';

const TYPES: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  jpeg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
  svg: 'image/svg+xml',
  pdf: 'application/pdf',
  html: 'text/html',
  csv: 'text/csv',
  md: 'text/plain',
  txt: 'text/plain',
};

export interface StoredFile {
  id: string;
  user: string;
  name: string;
  /** As stated, which a test may make untrue. */
  size: number;
  created: number;
  /** An app's file is `awaited`, then `received`, and can be seen only once it is `complete`. */
  stage: 'awaited' | 'received' | 'complete' | 'deleted';
  /** It is only a link to this address. */
  external_url?: string;
  /** Its events give only its id, as in Slack Connect. */
  check_file_info?: boolean;
}

/** A file as a message carries it. */
export interface WireFile extends Record<string, unknown> {
  id: string;
  name?: string;
  mimetype?: string;
  size?: number;
}

const filetypeOf = ({ name }: StoredFile): string => extname(name).slice(1).toLowerCase();

export const mimetypeOf = (file: StoredFile): string =>
  Object.hasOwn(TYPES, filetypeOf(file)) ? String(TYPES[filetypeOf(file)]) : 'application/octet-stream';

/** Bytes are kept under a file's id, never its name. */
export class Files {
  constructor(
    private readonly table: Table<StoredFile>,
    private readonly dir: string,
    private readonly origin: string,
  ) {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
  }

  find(id: string): StoredFile | undefined {
    return this.table.get(id);
  }

  add(fields: Omit<StoredFile, 'id' | 'created'>, bytes?: Buffer): StoredFile {
    const id = `F${randomBytes(5).toString('hex').toUpperCase()}`;
    return this.save({ ...fields, id, created: Math.floor(Date.now() / 1000) }, bytes);
  }

  save(file: StoredFile, bytes?: Buffer): StoredFile {
    if (bytes) writeFileSync(join(this.dir, file.id), bytes, { mode: 0o600 });
    return this.table.set(file.id, file);
  }

  delete(file: StoredFile): void {
    this.save({ ...file, stage: 'deleted' });
    rmSync(join(this.dir, file.id), { force: true });
  }

  bytesOf({ id }: StoredFile): Buffer {
    return readFileSync(join(this.dir, id));
  }

  describe(file: StoredFile): WireFile {
    const { id, user, name, size, created, external_url } = file;
    const [base, tail] = [`${this.origin}/slack/files-pri/${id}`, name.replace(/[^\w-]/g, '_').slice(0, 100)];
    const permalink = `${this.origin}/control/slack/files/${id}`;
    return {
      ...{ id, user, name, title: name, size, created, editable: false, file_access: 'visible' },
      ...{ mimetype: mimetypeOf(file), filetype: filetypeOf(file), pretty_type: filetypeOf(file).toUpperCase() },
      ...{ is_public: false, public_url_shared: false, display_as_bot: false, username: '', channels: [], groups: [] },
      ...{ timestamp: created, user_team: TEAM.id, is_starred: false, has_rich_preview: false },
      ...{ media_display_type: 'unknown', permalink, permalink_public: permalink },
      ...(external_url
        ? { mode: 'external', is_external: true, external_type: 'gdrive', url_private: external_url }
        : { mode: 'hosted', is_external: false, external_type: '', url_private: `${base}/${tail}` }),
      ...(!external_url && { url_private_download: `${base}/download/${tail}` }),
    };
  }

  onMessage(file: StoredFile): WireFile {
    const { id, user, check_file_info } = file;
    return check_file_info ? { id, user, mode: 'file_access', file_access: 'check_file_info' } : this.describe(file);
  }
}
