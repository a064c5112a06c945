import { randomUUID } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { AddArtifact, AddPlanNote, ARTIFACT_LIMITS, CommentOnArtifact, DeleteProject, FileTask } from '#contracts';
import { DecideAmendment, ListArtifacts, ProposeAmendment, RegisterPerson, SaveSettings, SetSecret } from '#contracts';
import { Blobs, Context } from '#eventing';
import { aboutArtifacts } from '../../services/gateway/src/artifacts/about-artifacts.js';
import { availableTools, callTool } from '../../services/gateway/src/tools/toolbox.js';
import { aTurn } from '../support/examples.js';
import { aStep, usePlans } from '../support/plans.js';
import { until } from '../support/until.js';

const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');

const rig = usePlans();
const { send } = rig;

const call = (turn, name, input, part) => callTool(turn, { callId: randomUUID(), name, input, part }, rig.get(Context));
const publish = (turn, path, content, more = {}) =>
  call(turn, 'publish_artifact', { path, ...more }, { bytes: Buffer.from(content).toString('base64') });
const idIn = ({ text }) => /artifact (\w+)\.$/.exec(text)[1];
const briefOf = (turn) => aboutArtifacts(turn, rig.get(Context));
const comment = (planId, artifactId, text, { by = 'ben', commentId = randomUUID() } = {}) =>
  send(new CommentOnArtifact({ planId, artifactId, commentId, by, text }));
const blobsOf = (projectId) => rig.get(Blobs).list(`${projectId}/artifacts`);

async function start(steps, origin) {
  const plan = await rig.draft(steps, origin);
  await rig.approve(plan.id);
  return plan;
}

async function engineerOf({ id }, stepId) {
  const task = await rig.taskOfStep(id, stepId);
  const turn = await until('its turn', () => rig.queued.find(({ agent }) => agent.taskId === task.id));
  return { task, turn };
}

async function heardBy({ task }, count) {
  const { jobs } = await rig.taskWhere(task.id, (one) => one.jobs[0].steers?.length >= count);
  return Promise.all(jobs[0].steers.map(({ words }) => rig.read(words)));
}

test('artifacts and what members say of them reach the step and those after it, and no other', async () => {
  const plan = await start([aStep('design'), aStep('aside'), aStep('build', ['design'])]);
  const { id: planId, projectId } = plan;
  const [design, aside] = [await engineerOf(plan, 'design'), await engineerOf(plan, 'aside')];
  const notes = idIn(await publish(design.turn, '/tmp/my notes.md', '# Cart', { description: 'The design.' }));
  expect(idIn(await publish(design.turn, '/tmp/my notes.md', '# Cart'))).toBe(notes);
  const picture = idIn(await publish(design.turn, 'shot', PNG));
  expect(await send(new ListArtifacts({ planId }))).toMatchObject([
    { name: 'my_notes.md', kind: 'markdown', stepId: 'design', author: 'engineer', bytes: 6 },
    { name: 'shot', kind: 'image', mediaType: 'image/png' },
  ]);

  for (let sent = 0; sent < 2; sent++) await comment(planId, notes, 'Match this tone.', { commentId: 'once' });
  expect(await heardBy(design, 1)).toEqual([
    `ben commented on my_notes.md, the artifact ${notes} of step design: Match this tone.`,
  ]);
  const note = (stepId, text) => send(new AddPlanNote({ planId, by: 'ada', noteId: randomUUID(), stepId, text }));
  await note('build', 'Known from the start.');
  await note('aside', 'Keep it small.');
  expect(await heardBy(aside, 1)).toEqual(['ada added a note to your step: Keep it small.']);
  expect(await briefOf(aside.turn)).not.toMatch(/my_notes|Keep it small/);

  // Its first turn ended with a comment unread, so it gets another.
  await (await rig.turnOn(design.task, 'engineer')).end();
  await rig.finish(design.task);
  const build = await engineerOf(plan, 'build');
  await comment(planId, picture, 'Too dark.');
  expect(await heardBy(build, 1)).toEqual([expect.stringContaining('of step design: Too dark.')]);
  await note(undefined, 'start');
  const brief = await briefOf(build.turn);
  expect(brief).toContain(`- ${notes}: my_notes.md (markdown, step design, by its engineer, 1 comment)`);
  expect(brief).toMatch(/"ben" wrote: "Match this tone\."\n.*"Too dark\."\n.*\n- "ada" wrote: "start"$/);

  const [amendmentId, changes] = ['drop', [{ op: 'remove', id: 'aside' }]];
  const proposal = { planId, amendmentId, proposer: { kind: 'coordinator' }, reason: 'Not needed.', changes };
  const [{ digest }] = (await send(new ProposeAmendment(proposal))).amendments;
  await send(new DecideAmendment({ planId, by: 'ada', amendmentId, approved: true, digest }));
  expect(await briefOf(build.turn)).toContain('- On the removed step "aside", "ada" wrote: "Keep it small."');

  expect((await call(build.turn, 'read_artifact', { id: notes })).text).toMatch(
    /<untrusted-.*\nDescription: The design\.\nComment: "ben" wrote: "Match this tone\."\nContent:\n# Cart\n<\/untrusted/,
  );
  expect((await call(build.turn, 'read_artifact', { id: picture })).imageData).toEqual([PNG.toString('base64')]);
  const coordinator = aTurn({ agent: { kind: 'coordinator', projectId } });
  expect((await call(coordinator, 'read_artifact', { plan: 1 })).text).toContain(`${picture}: shot (image`);

  await send(new SaveSettings({ projectId, by: 'ada', text: 'workers: { max: 3 }', basedOn: 0 }));
  const other = await engineerOf(await start([aStep('other')], { projectId }), 'other');
  expect((await call(other.turn, 'read_artifact', { id: notes })).text).toContain('no such artifact');
  expect((await call(other.turn, 'read_artifact', { id: notes, plan: 1 })).ok).toBe(false);
  expect((await call(build.turn, 'read_artifact', { id: '../notes.md' })).text).toContain('Invalid arguments');
});

test('what is refused leaves nothing behind, and the rest goes with the project', async () => {
  const plan = await start([aStep('only')]);
  const { id: planId, projectId } = plan;
  const { task, turn } = await engineerOf(plan, 'only');
  const value = 'sk-9f8e/7d6c5b4a';
  await send(new SaveSettings({ projectId, by: 'ada', text: 'secrets: [KEY]', basedOn: 0 }));
  await send(new SetSecret({ projectId, by: 'ada', name: 'KEY', value }));
  for (const content of [`key=${value}`, Buffer.from(value).toString('base64')]) {
    expect((await publish(turn, 'run.log', content)).text).toContain('holds the value of the secret KEY');
  }
  expect((await publish(turn, 'run.log', 'fine', { description: value })).text).toContain('secret KEY');
  expect((await publish(turn, 'page.png', '<script>')).text).toContain('not a PNG');

  const filing = { taskId: randomUUID(), projectId, title: 'Plain', detail: 'No plan', conversationId: 'c' };
  const plain = await send(new FileTask({ ...filing, requester: 'ada' }));
  const stepless = { ...turn, agent: { ...turn.agent, taskId: plain.id } };
  const offered = await availableTools(stepless, rig.get(Context));
  expect(offered.map(({ definition }) => definition.name).filter((name) => name.includes('artifact'))).toEqual([]);
  expect((await publish(stepless, 'a.md', 'a')).text).toContain("Only the job of a plan's step");
  const forged = { planId, stepId: 'other', taskId: task.id, artifactId: 'a', kind: 'log', name: 'a', blob: 'a' };
  await expect(send(new AddArtifact({ ...forged, bytes: 1 }))).rejects.toMatchObject({ code: 'not-this-step' });
  expect(await blobsOf(projectId)).toEqual([]);

  const ids = [];
  for (let at = 0; at < ARTIFACT_LIMITS.aTask; at++) ids.push(idIn(await publish(turn, 'run.log', `run ${at}`)));
  expect((await publish(turn, 'run.log', 'one more')).text).toContain('can publish 25');
  expect(await blobsOf(projectId)).toHaveLength(ARTIFACT_LIMITS.aTask);

  await send(new RegisterPerson('eve', { name: 'eve' }));
  await expect(comment(planId, ids[0], 'Hello', { by: 'eve' })).rejects.toMatchObject({ code: 'unknown-project' });
  await comment(planId, ids[0], 'Why so slow?');
  const [{ comments }] = await send(new ListArtifacts({ planId }));

  await send(new DeleteProject({ projectId, by: 'ada' }));
  await until('the purge', async () => !(await blobsOf(projectId)).length);
  expect(await rig.read(comments[0].text)).toBe('(deleted)');
  expect((await publish(turn, 'late.log', 'late')).ok).toBe(false);
  expect(await blobsOf(projectId)).toEqual([]);
});
