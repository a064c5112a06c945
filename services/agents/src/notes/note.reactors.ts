import { FindBot } from '#contracts';
import { reactor } from '#eventing';

export const removeOldNoteTexts = reactor('remove-old-note-texts', {
  'notebook.note-written': async ({ streamId: botId, data: { text, replaces } }, { send, texts }) => {
    if (replaces) await texts.delete(replaces);
    // A write that was under way as its bot was deleted may have come after the purge.
    if ((await send(new FindBot({ id: botId })))?.deleted) await texts.delete(text);
  },
  'notebook.note-deleted': ({ data }, { texts }) => texts.delete(data.text),
});
