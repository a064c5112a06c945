import type { Demo } from '../demos.js';

const DRAFT = 'commands:\n  devUrl: http://localhost:3000\nworkers:\n  max: 3\n';

/** The coordinator's, so it is asked in the project's channel. */
export const settingsDemo: Demo = {
  example: 'Propose some settings',
  asked: /propose some settings/i,
  play({ results: [proposed] }) {
    if (proposed !== undefined) return { text: proposed };
    return { tool: 'propose_settings', input: { yaml: DRAFT, reason: 'The scripted model always proposes these.' } };
  },
};
