import type { Offer } from '#contracts';
import { effortModal, modelModal, modelsBlocks, payerModal, projectModal } from './models.js';
import { replyCard } from './notices.js';
import { repoReadingLines } from './repo-reading.js';
import type { Sample } from './samples.js';
import { termsLine } from './terms.js';

const user = { kind: 'bot', id: 'chief-ada' } as const;
const model = { id: 'gpt-5.4', name: 'GPT-5.4', efforts: ['low', 'high'] };
const pick = { model: model.id, effort: 'high' };
const offer: Offer = { payer: { kind: 'seat', personId: 'ada', login: 'ada' }, fallback: 'auto', models: [model] };
const projects = [{ name: 'shop', coordinator: pick, jobs: {} }];
const [reply] = replyCard('The footer is **done**.', termsLine({ payer: offer.payer, ...pick }));
const reading = {
  branch: 'main',
  sha: 'a'.repeat(40),
  skipped: ['skills: "alias" goes through a symlink. Use the real path.'],
};
const [fromRepo] = replyCard('It is in `index.html`.', repoReadingLines(reading).join('\n'));

export const MODEL_SAMPLES: Sample[] = [
  { name: 'reply with what was fetched', surface: 'message', blocks: ('blocks' in fromRepo && fromRepo.blocks) || [] },
  { name: 'reply with who paid', surface: 'message', blocks: ('blocks' in reply && reply.blocks) || [] },
  {
    name: 'models in App Home',
    surface: 'home',
    blocks: modelsBlocks({
      bot: { id: user.id, name: 'Chief of Staff', pick },
      workspaces: [{ id: 'acme', name: 'acme', payer: 'seat', isOwner: true, projects, moreProjects: 1 }],
      moreWorkspaces: 1,
    }),
  },
  ...Object.entries({
    'who pays': payerModal('acme', { kind: 'seat', choices: ['seat', 'organisation', 'provider'] }),
    'whose model': projectModal([{ id: 'shop', name: 'shop' }]),
    model: modelModal(user, offer, pick),
    effort: effortModal(user, model, 'high'),
  }).map(([name, { blocks }]) => ({ name: `form: ${name}`, surface: 'modal', blocks }) as Sample),
];
