import { Refusal, unknownProject } from '#contracts';
import type { ChangeSettings, ClearConfig, ConfigEvent, DeclineProposal, OpenProposal } from '#contracts';
import type { Proposal, ProposalOutcome, RecordFileReading } from '#contracts';
import type { Decider } from '#eventing';

export interface Config {
  file?: { reading: string; at: string };
  settings?: { text: string; by: string };
  /** How often the settings have changed. */
  version: number;
  proposal?: Proposal;
  cleared?: boolean;
}

export const NO_CONFIG: Config = { version: 0 };

export const settingsChanged = (): Refusal =>
  new Refusal('settings-changed', 'Someone else changed the settings meanwhile, so nothing was saved.');
export const proposalClosed = (): Refusal =>
  new Refusal('proposal-closed', 'This proposal has been answered, or is out of date.');

const close = ({ proposal }: Config, outcome: ProposalOutcome, by?: string): ConfigEvent[] =>
  proposal ? [{ type: 'config.proposal-closed', data: { ...proposal, outcome, by } }] : [];

type Order = RecordFileReading | ChangeSettings | OpenProposal | DeclineProposal | ClearConfig;

export const config: Decider<Config, Order, ConfigEvent> = {
  name: 'config',
  snapshotShape: 1,

  decide(state = NO_CONFIG, { type, data }) {
    if (state.cleared) throw unknownProject();
    switch (type) {
      case 'config.record-reading': {
        const isNews = !state.file || (state.file.reading !== data.reading && state.file.at <= data.at);
        return isNews ? [{ type: 'config.file-read', data }] : [];
      }
      case 'config.change-settings': {
        const { text, by, basedOn, proposalId } = data;
        if (proposalId && proposalId !== state.proposal?.proposalId) throw proposalClosed();
        const accepted = proposalId ? close(state, 'accepted', by) : [];
        if (text === state.settings?.text) return accepted;
        if (basedOn !== state.version) throw settingsChanged();
        // An open proposal was made for other settings, and accepting it could undo this change unseen.
        return [
          { type: 'config.settings-changed', data: { text, by } },
          ...(proposalId ? accepted : close(state, 'outdated')),
        ];
      }
      case 'config.open-proposal':
        if (data.proposalId === state.proposal?.proposalId) return [];
        return [...close(state, 'outdated'), { type: 'config.proposed', data }];
      case 'config.decline-proposal':
        if (data.proposalId !== state.proposal?.proposalId) throw proposalClosed();
        return close(state, 'declined', data.by);
      case 'config.clear':
        return [...close(state, 'outdated'), { type: 'config.cleared', data }];
    }
  },

  evolve(state = NO_CONFIG, { type, data }) {
    switch (type) {
      case 'config.file-read':
        return { ...state, file: data };
      case 'config.settings-changed':
        return { ...state, settings: data, version: state.version + 1 };
      case 'config.proposed':
        return { ...state, proposal: data };
      case 'config.proposal-closed':
        return { ...state, proposal: undefined };
      case 'config.cleared':
        return { ...NO_CONFIG, cleared: true };
    }
  },
};
