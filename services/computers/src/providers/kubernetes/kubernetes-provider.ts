import { randomBytes } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { KeyedQueue, logger, messageOf, type KubernetesSettings, type Settings } from '#platform';
import { companyFiles } from '../company-files.js';
import type { ComputerProvider } from '../provider.js';
import { GUEST } from '../sandbox/guest.js';
import { Api, mayPass, unless } from './api.js';
import { Claims } from './claims.js';
import { computerOf, Names, Stored } from './names.js';
import { isRunning, lastWordsOf, obstacleOf, Pod, type Obstacle } from './pod-status.js';
import { GRACE_SECONDS, podFor, secretFor } from './pod.js';

const log = logger('computers');

const NETWORK_POLICY = 'computers';
const LOOK_MS = 250;
/** How long past its grace a pod may take to go, before its node counts as lost. */
const OVERDUE_SECONDS = 30;

const Warning = z.object({ message: z.string() });

const secondsSince = (time: string | number): number => (Date.now() - new Date(time).getTime()) / 1000;

/**
 * Computers as pods, each with a claim for its home. All that is known of them is in the cluster, so any copy of
 * Adjutant can carry on. A computer's pod always has the same name, so there are never two.
 */
export class KubernetesProvider implements ComputerProvider {
  private readonly api: Api;
  private readonly names: Names;
  private readonly claims: Claims;
  private readonly queue = new KeyedQueue();

  constructor(
    private readonly settings: Pick<Settings, 'home' | 'docker' | 'companyCertificates'>,
    private readonly cluster: KubernetesSettings,
  ) {
    this.api = new Api(cluster);
    this.names = new Names(settings.home);
    this.claims = new Claims(this.api, this.names, cluster);
  }

  /** Every computer that has a home here, on or off. */
  all(): Promise<string[]> {
    return this.claims.owners();
  }

  /** Also shows that the cluster answers, and knows this account. */
  async requireNetworkPolicy(): Promise<void> {
    if (await this.api.find('networkpolicies', NETWORK_POLICY, Stored)) return;
    throw new Error(
      `The namespace ${this.cluster.namespace} lacks the network policy "${NETWORK_POLICY}". Apply docker/kubernetes.`,
    );
  }

  start(id: string, credential: string, isNewest = async (): Promise<boolean> => true): Promise<void> {
    return this.queue.run(id, async () => {
      await this.requireNetworkPolicy();
      let made: Pod | undefined;
      try {
        while (!made) {
          const earlier = await this.podOf(id);
          // A copy that was overtaken must not replace its successor's pod with one whose credential is void.
          if (earlier && !(await isNewest())) break;
          if (earlier && !(await this.end(id, earlier))) throw new Error(stuck(earlier));
          const blueprint = await this.prepare(id, credential);
          const pod = podFor(blueprint, this.settings.docker, this.cluster);
          made = await this.api.create('pods', pod, Pod).catch(unless('AlreadyExists'));
          if (made) await this.api.create('secrets', secretFor(blueprint, made), Stored).catch(unless('AlreadyExists'));
        }
        await this.untilUp(id);
      } catch (error) {
        await this.undoStart(id, made).catch((also: unknown) => log.warn({ computer: id }, messageOf(also)));
        throw error;
      }
    });
  }

  /** Fails while the cluster does not answer, since its pods run on without it. */
  async isRunning(id: string): Promise<boolean> {
    return isRunning(await this.podOf(id));
  }

  async running(): Promise<string[]> {
    const pods = await this.pods('status.phase=Running');
    return pods.filter(({ metadata }) => !metadata.deletionTimestamp).flatMap((pod) => computerOf(pod) ?? []);
  }

  stop(id: string): Promise<void> {
    return this.queue.run(id, () => this.switchOff(id));
  }

  remove(id: string): Promise<void> {
    return this.queue.run(id, async () => {
      await this.switchOff(id);
      await this.claims.revoke(id);
    });
  }

  handOver(from: string, to: string): Promise<void> {
    return this.queue.run(from, async () => {
      const pod = await this.podOf(from);
      if (pod && !(await this.end(from, pod))) throw new Error(stuck(pod));
      await this.claims.transfer(from, to);
    });
  }

  async lastWords(id: string): Promise<string> {
    const pod = await this.podOf(id);
    return (pod && this.wordsOf(pod)) || this.claims.wordsOf(id);
  }

  /** Deletes the pods that have ended or never came up, and that no start can still be waiting for. */
  async sweep(): Promise<void> {
    for (const listed of await this.pods('status.phase!=Running')) {
      const { uid, creationTimestamp, deletionTimestamp } = listed.metadata;
      const id = computerOf(listed);
      if (!id || deletionTimestamp || secondsSince(creationTimestamp) <= this.cluster.startSeconds * 2) continue;
      const pod = await this.podOf(id);
      if (pod?.metadata.uid === uid && !isRunning(pod)) await this.delete(id, pod);
    }
  }

  private async prepare(id: string, credential: string): Promise<Parameters<typeof podFor>[0]> {
    const { host } = this.cluster.gateway;
    const { address } = await lookup(host).catch((error: unknown) => {
      throw new Error(`ADJUTANT_KUBERNETES_GATEWAY is ${host}, which has no address (${messageOf(error)}).`);
    });
    const name = this.names.podOf(id);
    return {
      metadata: { name, ...this.names.marksOf(id) },
      claim: (await this.claims.grant(id)).metadata.name,
      // The last pod's secret may not have been collected yet.
      secret: `${name}-${randomBytes(6).toString('hex')}`,
      files: [{ path: GUEST.credential, text: credential }, ...companyFiles(this.settings.companyCertificates)],
      gatewayAddress: address,
    };
  }

  /** Goes by the pod's name, so a start that another copy has overtaken ends as that one does. */
  private async untilUp(id: string): Promise<void> {
    const began = Date.now();
    for (let patientSince = began; ; await delay(LOOK_MS)) {
      const obstacle = await this.obstacleOf(id);
      if (!obstacle) return;
      if (obstacle.seconds === undefined) patientSince = Date.now();
      else if (secondsSince(patientSince) >= obstacle.seconds) throw new Error(obstacle.problem);
      if (secondsSince(began) < this.cluster.startSeconds) continue;
      const warnings = await this.warningsAbout(id).catch(() => []);
      throw new Error([obstacle.problem, ...warnings.filter((line) => !obstacle.problem.includes(line))].join(' '));
    }
  }

  private async obstacleOf(id: string): Promise<Obstacle | undefined> {
    try {
      return obstacleOf(await this.podOf(id), this.settings.docker.limits.mebibytes);
    } catch (error) {
      if (!mayPass(error)) throw error;
      return { problem: messageOf(error) };
    }
  }

  /** Why a volume was not made or not mounted is said only in events. */
  private async warningsAbout(id: string): Promise<string[]> {
    const objects = [await this.podOf(id), await this.claims.of(id)].filter((object) => object !== undefined);
    const latest = objects.map(async ({ metadata: { uid } }) => {
      const fieldSelector = `involvedObject.uid=${uid},type=Warning`;
      return (await this.api.list('events', { fieldSelector }, Warning)).slice(-1);
    });
    return (await Promise.all(latest)).flat().map(({ message }) => message);
  }

  private async undoStart(id: string, made?: Pod): Promise<void> {
    const pod = await this.podOf(id);
    if (pod && pod.metadata.uid !== made?.metadata.uid) return;
    if (pod) await this.end(id, pod);
    await this.claims.revokeIfEmpty(id);
  }

  /** A pod on a lost node has no valid credential by now. The next start names it to whoever waits. */
  private async switchOff(id: string): Promise<void> {
    const pod = await this.podOf(id);
    if (pod && !(await this.end(id, pod))) log.warn({ computer: id }, stuck(pod));
  }

  /** Says whether it has gone. It is never forced, since a node that is only cut off still writes to the home. */
  private async end(id: string, pod: Pod): Promise<boolean> {
    await this.delete(id, pod);
    for (const began = Date.now(); ; await delay(LOOK_MS)) {
      const { uid, deletionTimestamp: due } = (await this.podOf(id))?.metadata ?? {};
      if (uid !== pod.metadata.uid) return true;
      const overdue = Math.max(secondsSince(began) - GRACE_SECONDS, due ? secondsSince(due) : 0);
      if (overdue > OVERDUE_SECONDS) return false;
    }
  }

  private async delete(id: string, pod: Pod): Promise<void> {
    await this.claims.keepWords(id, this.wordsOf(pod));
    await this.api.delete('pods', pod.metadata.name, { uid: pod.metadata.uid });
  }

  private wordsOf(pod: Pod): string {
    return lastWordsOf(pod, this.settings.docker.limits.mebibytes);
  }

  private podOf(id: string): Promise<Pod | undefined> {
    return this.api.find('pods', this.names.podOf(id), Pod);
  }

  private pods(fieldSelector: string): Promise<Stored[]> {
    return this.api.list('pods', { ...this.names.selecting(), fieldSelector }, Stored, { metadataOnly: true });
  }
}

const stuck = ({ metadata, spec }: Pod): string =>
  `The pod ${metadata.name} does not end, so its node ${spec.nodeName} may be lost. ` +
  'Bring the node back, or once it is surely off, delete it from the cluster.';
