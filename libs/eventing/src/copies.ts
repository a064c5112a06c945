import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Connection } from './connection.js';

/** In case two copies started while one could not hear the other. */
const GREET_MS = 5000;
const COUNT_MS = 1000;

const subjectOf = (service: string): string => `live.copies.${service}`;

/** The processes that run the same service. One that is alone is spared the cost of taking turns with others. */
@Injectable()
export class Copies implements OnModuleDestroy {
  private readonly self = randomUUID();
  private readonly heard = new Set<string>([this.self]);
  private greetings?: NodeJS.Timeout;

  constructor(private readonly connection: Connection) {}

  /** Whether another process has ever been heard to run one of this one's services. */
  get areSeveral(): boolean {
    return this.heard.size > 1;
  }

  join(services: string[]): void {
    const { nats } = this.connection;
    const greet = (): void => services.forEach((service) => nats.publish(subjectOf(service), this.self));
    for (const service of services) {
      nats.subscribe(subjectOf(service), {
        callback: (_error, message) => {
          const isCount = message.respond();
          if (isCount || this.heard.has(message.string())) return;
          this.heard.add(message.string());
          greet();
        },
      });
    }
    greet();
    this.greetings = setInterval(() => nats.isClosed() || greet(), GREET_MS).unref();
  }

  async count(service: string): Promise<number> {
    let count = 0;
    const answers = await this.connection.nats.requestMany(subjectOf(service), undefined, { maxWait: COUNT_MS });
    for await (const { headers } of answers) if (!headers?.hasError) count++;
    return count;
  }

  onModuleDestroy(): void {
    clearInterval(this.greetings);
  }
}
