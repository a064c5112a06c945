import { expect, test } from '@jest/globals';
import { writesRepo } from './repo-writes.js';

const tool = (spelt: string, readOnly = false) => {
  const [name, ...keys] = spelt.split(' ');
  return { name, readOnly, inputSchema: { properties: Object.fromEntries(keys.map((key) => [key, {}])) } };
};

test.each([
  'create_or_update_file',
  'push_files',
  'merge_pull_request',
  'update_pull_request_branch',
  'create_pull_request',
  'assign_copilot_to_issue',
  'assign_copilot_to_issue_with_intent owner repo',
  'delete_file owner repo path branch',
  'create_branch owner repo',
  'delete_repository owner repo',
  'create_release owner repo',
  'create_tag repoSlug',
  'enable_auto_merge',
  'mergePullRequest',
  'merge_merge_request project_id',
  'accept_merge_request project_id',
  'create_merge_request project_id',
  'gitlab.create_file project_id branch',
  'git_commit message',
  'git-push',
  'cherry_pick',
])('%s is refused', (spelt) => expect(writesRepo(tool(spelt))).toBe(true));

test.each([
  'add_issue_comment owner repo',
  'issue_write owner repo',
  'update_pull_request owner repo',
  'pull_request_review_write owner repo',
  'create_pull_request_review owner repo',
  'create_merge_request_note project_id',
  'create_commit_comment owner repo',
  'actions_run_trigger owner repo ref',
  'create_file title content',
  'delete_file fileId',
  'merge_cells sheet',
  'merge_contacts',
  'push_notification',
  'commit_transaction',
  'create_tag name',
])('%s is not', (spelt) => expect(writesRepo(tool(spelt))).toBe(false));

test("reading a repo is allowed, but a read-only mark does not excuse GitHub's own writes", () => {
  expect(writesRepo(tool('get_file_contents owner repo', true))).toBe(false);
  expect(writesRepo(tool('merge_pull_request', true))).toBe(true);
});
