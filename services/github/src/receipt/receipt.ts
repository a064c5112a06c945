import { idFrom, type ReceiptEvent, type RecordReceipt, type WantReceipt } from '#contracts';
import type { Decider } from '#eventing';

export const receiptIdOf = ({ repo, number }: { repo: string; number: number }): string =>
  idFrom('receipt', repo.toLowerCase(), number);

export const receipt: Decider<{ commentId?: number }, WantReceipt | RecordReceipt, ReceiptEvent> = {
  name: 'receipt',

  decide(state, { type, data }) {
    switch (type) {
      case 'receipt.want':
        return [{ type: 'receipt.wanted', data }];
      case 'receipt.record':
        return state?.commentId === data.commentId ? [] : [{ type: 'receipt.posted', data }];
    }
  },

  evolve: (state = {}, { type, data }) => (type === 'receipt.posted' ? data : state),
};
