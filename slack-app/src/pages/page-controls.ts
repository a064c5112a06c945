import { IssueLink, Page, parseOrRefuse } from '#contracts';
import { linkMessage, linkModal, PAGES } from '../cards/watch.js';
import type { Controls } from '../controls/controls.js';

export const pageControls: Controls = {
  buttons: {
    [PAGES.link]: async ({ user, value, whisper }, { send }) => {
      const [kind, id, anchor] = value.split(':');
      const link = await send(
        new IssueLink({ personId: user, page: parseOrRefuse(Page, { kind, id, anchor }, 'page') }),
      );
      return whisper ? whisper(linkMessage(link)) : linkModal(link);
    },
  },
};
