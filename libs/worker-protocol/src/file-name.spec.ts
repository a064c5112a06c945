import { expect, test } from '@jest/globals';
import { forAll, hostileText } from '../../../test/support/hostile.js';
import { safeFileName } from './file-name.js';

test.each([
  ['report.pdf', 'report.pdf'],
  ['../../.ssh/id_rsa', 'ssh_id_rsa'],
  ['C:\\Users\\a.txt', 'C_Users_a.txt'],
  ['..', 'file'],
  ['', 'file'],
  ['.env', 'file.env'],
  ['--rf', 'rf'],
  ['a\0b\n$(reboot).sh', 'a_b_reboot_.sh'],
  ['photo\u202Egnp.exe', 'photo_gnp.exe'],
  ['re\u0301sume\u0301 履歴書.docx', 'résumé_履歴書.docx'],
  [`${'漢'.repeat(300)}.tar.gz`, `${'漢'.repeat(50)}.tar.gz`],
])('%j becomes %j', (name, safe) => expect(safeFileName(name)).toBe(safe));

test('a name that is taken, in any case, gets a number', () => {
  expect(safeFileName('a.tar.gz', ['A.tar.gz', 'a-2.tar.gz'])).toBe('a-3.tar.gz');
});

test('any name gives one plain segment that a file system takes', () =>
  forAll(hostileText(1000, 0), (name) => {
    const safe = safeFileName(name, [safeFileName(name)]);
    expect(safe).toMatch(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]*$/u);
    expect(Buffer.byteLength(safe)).toBeLessThanOrEqual(255);
  }));
