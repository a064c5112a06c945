import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { AccessMode } from '#contracts';
import { codeIn } from '../../../test/support/access.js';
import { expectValidCard, expectValidView, forAll, hostileText } from '../../../test/support/hostile.js';
import { accessModal } from './access.js';
import { approvalCard } from './approval.js';
import { callFace } from './call.js';
import { sampleCall } from './sample-access.js';
import { sampleApproval } from './sample-work.js';

const restored = (shown) => shown.replace(/⟦U\+(\w+)⟧/g, (_marker, hex) => String.fromCodePoint(parseInt(hex, 16)));

test('a call of any text fits Slack, and every character can be read back from its messages', () =>
  forAll(
    fc.tuple(hostileText(9000), fc.constantFrom('command', 'edit', 'tool'), fc.constantFrom('pending', 'granted')),
    ([body, what, status]) => {
      const action = { ...sampleCall, what };
      const cards = [
        approvalCard(sampleApproval({ action, status }), { asker: 'Bot', body }),
        ...callFace(action, body).rest,
      ];
      cards.forEach(expectValidCard);
      const shown = codeIn(...cards.map(([best]) => best));
      expect(restored(shown)).toBe(body);
      expect(shown).not.toMatch(/[\u202E\u200B\u00A0\u2028\r]/);
    },
  ));

test('the modal fits Slack for any name, and opens on the current mode', () =>
  forAll(fc.tuple(hostileText(200), fc.constantFrom(...AccessMode.options)), ([name, mode]) => {
    const modal = accessModal({ id: 'bot', name }, mode);
    expectValidView(modal);
    expect(modal.blocks[1].element.initial_option.value).toBe(mode);
  }));
