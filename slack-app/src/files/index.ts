import type { Provider } from '@nestjs/common';
import { FailUpload, FindUpload, WantUpload } from '#contracts';
import { handler, handlersFor } from '#eventing';
import { copyFiles, takeFiles } from './take-files.js';
import { uploads } from './upload.js';
import { Uploader } from './uploader.js';

export const fileProviders: Provider[] = [
  Uploader,
  takeFiles,
  copyFiles,
  ...handlersFor(uploads, [WantUpload, FailUpload]),
  handler(FindUpload, async ({ data }, { store }) => (await store.load(uploads, data.turnId))?.[data.id]),
];
