import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import {
  expectValidCard,
  expectValidHome,
  expectValidView,
  forAll,
  hostileText,
} from '../../../test/support/hostile.js';
import { addProjectModal, bindModal, deleteProjectModal, projectNoteModal } from './project-modals.js';
import { additionCard, additionLines, boundNews, cannotPostNews, deletedNews, projectRow } from './projects.js';
import { projectsCard, unboundNews } from './projects.js';

const installUrl = 'https://github.com/apps/adjutant/installations/new';

test('what is said of a project takes any text', () =>
  forAll(fc.tuple(hostileText(200), hostileText(5000)), ([name, problem]) => {
    const project = {
      id: 'id',
      name,
      repo: name,
      channel: name,
      workspace: name,
      openTasks: 1,
      state: 'idle',
    } as const;
    const addition = {
      ...({ kind: 'added', project, installUrl, unbound: problem, newWorkspace: name } as const),
      access: { installed: false, canWrite: false },
      file: { status: 'invalid' as const, name, problem, ignored: [] },
    };
    [
      additionCard(addition),
      additionCard({ kind: 'not-found', repo: name, installUrl }),
      projectsCard(Array(60).fill(project)),
      ...[boundNews, unboundNews, deletedNews, cannotPostNews].map((news) => news(project, 'ada')),
    ].forEach(expectValidCard);
    [
      addProjectModal('nonce', [{ id: 'a', name }]),
      addProjectModal('nonce', Array(120).fill({ id: 'a', name }), { workspace: 'a' }),
      projectNoteModal('Project added', additionLines(addition)),
      bindModal(project),
      deleteProjectModal(project, 3),
    ].forEach(expectValidView);
    expectValidHome(projectRow(project, true));
  }));

test("only the workspace's owner is offered Delete", () => {
  const project = { id: 'id', name: 'shop', repo: 'acme/shop', openTasks: 0, state: 'idle' } as const;
  expect(JSON.stringify(projectRow(project, true))).toContain('Delete');
  expect(JSON.stringify(projectRow(project, false))).not.toContain('Delete');
});
