import { Module } from '@nestjs/common';
import { IdentifyComputer } from '#contracts';
import { diskReadiness, handler, handlersFor } from '#eventing';
import { Settings } from '#platform';
import { botComputers } from './computer/bot-computers.js';
import { computer, computerCommands } from './computer/computer.js';
import {
  carryOutComputerChanges,
  dismissComputersOfJobs,
  reconcileComputers,
  useComputersForTurns,
  watchComputers,
} from './computer/computer.reactors.js';
import { ComputerRows } from './computer/computer.rows.js';
import { Credentials } from './computer/credentials.js';
import { holdComputersForCommands } from './computer/idle.js';
import { Lookout } from './computer/lookout.js';
import { Operator } from './computer/operator.js';
import { preparedHomes } from './prepared/index.js';
import { chooseProvider } from './providers/choose.js';
import { DockerProvider } from './providers/docker/docker-provider.js';
import { sweepDockerObjects } from './providers/docker/sweep.js';
import { sweepPods } from './providers/kubernetes/sweep.js';
import { ComputerProvider } from './providers/provider.js';
import { screenProviders } from './screen/index.js';
import { stacks } from './stacks/index.js';
import { templates } from './templates/template.handlers.js';

@Module({
  providers: [
    ...handlersFor(computer, computerCommands),
    handler(IdentifyComputer, ({ data }, { get }) => get(Credentials).identify(data.credential)),
    { provide: DockerProvider, useFactory: (settings: Settings) => new DockerProvider(settings), inject: [Settings] },
    { provide: ComputerProvider, useFactory: chooseProvider, inject: [Settings, DockerProvider] },
    diskReadiness('computers'),
    ComputerRows,
    Credentials,
    Lookout,
    Operator,
    ...botComputers,
    ...preparedHomes,
    ...templates,
    ...stacks,
    ...screenProviders,
    useComputersForTurns,
    holdComputersForCommands,
    dismissComputersOfJobs,
    carryOutComputerChanges,
    watchComputers,
    reconcileComputers,
    sweepDockerObjects,
    sweepPods,
  ],
})
export class ComputersModule {}
