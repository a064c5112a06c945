import express, { Router } from 'express';
import { z } from 'zod';
import { missing, user } from '../control/fields.js';
import type { Workspace } from '../workspace.js';
import { mimetypeOf, type StoredFile } from './files.js';
import { INERT } from './host.js';
import { isPicture } from '../../page/chat/picture.js';

const newFile = z.strictObject({
  user,
  name: z.string().min(1).max(1000),
  // zod's own check of base64 decodes it, and this may be 50 MB.
  content: z.string().refine((text) => !/[^A-Za-z\d+/=]/.test(text), 'must be base64'),
  size: z.int().nonnegative().optional(),
  external_url: z.url().optional(),
  check_file_info: z.boolean().optional(),
});

export function existingFile({ files }: Workspace, id: string): StoredFile {
  const file = files.find(id);
  return file?.stage === 'complete' ? file : missing(`There is no file ${id}.`);
}

export function fileControls(slack: Workspace): Router {
  return Router()
    .use(express.json({ limit: '50mb' }))
    .post('/', (request, response) => {
      const { content, ...fields } = newFile.parse(request.body);
      const bytes = Buffer.from(content, 'base64');
      response.json({ id: slack.files.add({ size: bytes.length, ...fields, stage: 'complete' }, bytes).id });
    })
    .post('/:id/delete', ({ params }, response) => {
      slack.files.delete(existingFile(slack, params.id));
      response.json({ ok: true });
    })
    .get('/:id', ({ params }, response) => {
      const file = existingFile(slack, params.id);
      const type = isPicture(mimetypeOf(file)) ? mimetypeOf(file) : 'application/octet-stream';
      response.set(INERT).attachment(file.name).type(type).send(slack.files.bytesOf(file));
    });
}
