import { expect, test } from '@jest/globals';
import { repoOfSubmodule } from './submodule-url.js';

test.each([
  ['../ui', 'acme/ui'],
  ['../ui.git/', 'acme/ui'],
  ['../../other/ui.git', 'other/ui'],
  ['https://github.com/other/ui', 'other/ui'],
  ['git://github.com/other/ui.git', 'other/ui'],
  ['git@github.com:other/ui.git', 'other/ui'],
  ['ssh://git@github.com/other/ui', 'other/ui'],
  ['./ui', undefined],
  ['../../../acme/ui', undefined],
  ['/srv/acme/ui', undefined],
  ['acme/ui', undefined],
  ['https://github.com.example/acme/ui', undefined],
  ['git@git.example:acme/ui.git', undefined],
])('%s in acme/web is %s', (url, repo) => expect(repoOfSubmodule(url, 'acme/web')).toBe(repo));
