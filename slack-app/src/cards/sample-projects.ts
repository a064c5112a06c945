import { joinedTaskCard } from './joined-task.js';
import { addProjectModal, bindModal, deleteProjectModal, projectNoteModal } from './project-modals.js';
import { additionCard, additionLines, boundNews, deletedNews, projectRow, projectsCard } from './projects.js';
import type { Addition, ListedProject } from './projects.js';
import type { Sample } from './samples.js';

const project: ListedProject = { id: 'shop', name: 'shop', repo: 'acme/shop', openTasks: 2, state: 'working' };
const workspaces = ['Acme', 'Side projects'].map((name, index) => ({ id: `workspace-${index}`, name }));
const added: Addition = {
  kind: 'added',
  project,
  access: { installed: false, canWrite: false },
  installUrl: 'https://github.com/apps/adjutant/installations/new',
  file: { status: 'none', ignored: [] },
};

const messages = {
  'added project': additionCard(added),
  'choice of workspace': additionCard({ kind: 'which-workspace', repo: project.repo }),
  'joined task': joinedTaskCard(
    { id: 'task', number: 1, title: 'Dark mode', stage: 'working' },
    { personId: 'U0000000002' },
  ),
  'list of projects': projectsCard([project]),
  'bound channel': boundNews(project, 'U0000000001'),
  'deleted project': deletedNews(project, 'U0000000001'),
};
const modals = {
  'new project': addProjectModal('nonce', workspaces),
  'project added': projectNoteModal('Project added', additionLines(added)),
  'bind a channel': bindModal(project),
  'delete a project': deleteProjectModal(project, 2),
};

export const PROJECT_SAMPLES: Sample[] = [
  ...Object.entries(messages).map(([name, [{ blocks = [] }]]): Sample => ({ name, surface: 'message', blocks })),
  ...Object.entries(modals).map(([name, { blocks }]): Sample => ({
    name,
    surface: 'modal',
    blocks: blocks as Sample['blocks'],
  })),
  { name: 'row of a project', surface: 'home', blocks: projectRow(project, true) },
];
