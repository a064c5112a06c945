import { MAX_FILES, Refusal } from '#contracts';
import type { BeginUpload, FailUpload, RecordUpload, StageUpload, Upload, UploadEvent, WantUpload } from '#contracts';
import type { Decider } from '#eventing';

/** Each failure is a message in the thread, so an agent may not have them without end. */
const MAX_TRIES = 4 * MAX_FILES;

/** One turn's uploads, by id. */
export type Uploads = Record<string, Upload>;

type UploadCommand = WantUpload | BeginUpload | StageUpload | RecordUpload | FailUpload;

export const uploads: Decider<Uploads, UploadCommand, UploadEvent> = {
  name: 'upload',

  decide(state = {}, { type, data }) {
    const known = state[data.id];
    const all = Object.values(state);
    const isOpen = known?.status === 'wanted';
    if (!known && all.length >= MAX_TRIES) {
      throw new Refusal('too-many-tries', `You have tried ${MAX_TRIES} files in this turn. Send no more.`);
    }
    switch (type) {
      case 'upload.want': {
        if (known) return [];
        if (all.filter(({ status }) => status !== 'failed').length < MAX_FILES)
          return [{ type: 'upload.wanted', data }];
        const reason = `a reply can have ${MAX_FILES} files at most`;
        return [{ type: 'upload.failed', data: { id: data.id, turn: data.turn, name: data.name, reason } }];
      }
      case 'upload.begin':
        return known ? [] : [{ type: 'upload.begun', data }];
      case 'upload.stage':
        return isOpen && !known.fileId ? [{ type: 'upload.staged', data }] : [];
      case 'upload.record':
        return isOpen ? [{ type: 'upload.made', data }] : [];
      case 'upload.fail':
        return isOpen || !known ? [{ type: 'upload.failed', data }] : [];
    }
  },

  evolve: (state = {}, event) => ({ ...state, [event.data.id]: uploadAfter(event) }),
};

function uploadAfter({ type, data }: UploadEvent): Upload {
  switch (type) {
    case 'upload.wanted':
    case 'upload.begun':
      return { status: 'wanted' };
    case 'upload.staged':
      return { status: 'wanted', fileId: data.fileId };
    case 'upload.made':
      return { status: 'made' };
    case 'upload.failed':
      return { status: 'failed', reason: data.reason };
  }
}
