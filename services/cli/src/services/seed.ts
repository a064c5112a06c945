import { setTimeout as sleep } from 'node:timers/promises';
import { Module, type Type } from '@nestjs/common';
import {
  AddMember,
  BindChannel,
  CreateProject,
  CreateWorkspace,
  idFrom,
  RegisterPerson,
  SignIn,
  type Message,
} from '#contracts';
import { readiness, type RunningServices } from '#eventing';
import { logger, messageOf } from '#platform';
import { playgroundSeed, type PlaygroundSeed } from '../../../playground/src/index.js';

const log = logger('seed');
const RETRY_MS = 5000;

/** Every id is derived, so sending them again at each start changes nothing. */
function seedCommands({ people, workspace, project }: PlaygroundSeed): Message[] {
  const id = (...parts: string[]): string => idFrom('playground', ...parts);
  const [workspaceId, projectId, by] = [id('workspace', workspace.name), id('project', project.name), workspace.owner];
  return [
    ...people.flatMap(({ id: personId, name, github }) => [
      new RegisterPerson(personId, { name }, id('register', personId)),
      ...(github ? [new SignIn(personId, { github }, id('sign-in', personId))] : []),
    ]),
    new CreateWorkspace(workspaceId, { name: workspace.name, owner: by }, id('create-workspace')),
    ...workspace.members.map((personId) => new AddMember(workspaceId, { personId, by }, id('add-member', personId))),
    new CreateProject(
      projectId,
      { workspaceId, name: project.name, repo: project.repo, createdBy: by },
      id('create-project'),
    ),
    new BindChannel(projectId, { channel: project.channel, by }, id('bind-channel')),
  ];
}

/** Puts the playground's people and project in. Until then the ledger, which gets the last of it, is not ready. */
export class Seed {
  readonly module: Type;
  private missing?: string = "the playground's people and project are not in yet";

  constructor() {
    @Module({ providers: [readiness('ledger', () => this.missing)] })
    class SeedModule {}
    this.module = SeedModule;
  }

  /** Keeps trying, since the identity service may run in a process that starts later. */
  async plant({ send }: RunningServices): Promise<void> {
    while (this.missing) {
      try {
        for (const command of seedCommands(playgroundSeed)) await send(command);
        this.missing = undefined;
      } catch (error) {
        this.missing = `the playground's people and project are not in: ${messageOf(error)}`;
        log.warn(this.missing);
        await sleep(RETRY_MS);
      }
    }
  }
}
