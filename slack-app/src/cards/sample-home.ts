import { aboutBlocks, listBlocks, pageOf, tabBar, unavailableBlocks } from './home.js';
import { samplePullRequest, sampleTask } from './sample-work.js';
import type { Sample } from './samples.js';
import { taskRow } from './task-rows.js';

const listed = { ...sampleTask(), project: 'shop', link: 'https://acme.slack.com/archives/C0000000001/p1' };
const list = { id: 'tasks', title: 'Your latest tasks', empty: 'You have not asked for anything yet.' };
const row = taskRow({ ...listed, pullRequest: samplePullRequest });

export const HOME_SAMPLES: Sample[] = [
  { name: 'frame of App Home', surface: 'home', blocks: [tabBar('needs'), ...unavailableBlocks(), ...aboutBlocks()] },
  { name: 'empty list', surface: 'home', blocks: listBlocks(list, pageOf(0, 1, 0), []) },
  { name: 'page of a list', surface: 'home', blocks: listBlocks(list, pageOf(3, 1, 1), [row]) },
];
