import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Secrets } from '#eventing';
import { Service } from './services.js';

const Services = z.array(Service);
const FOLDER = 'health-services';
const nameOf = (personId: string): string => `${FOLDER}.${personId}`;

/** A person's services are one sealed value, so a secret and the address that it is for only change together. */
@Injectable()
export class ServiceStore {
  constructor(private readonly secrets: Secrets) {}

  async of(personId: string): Promise<Service[]> {
    return (await this.secrets.read(nameOf(personId), Services)).value ?? [];
  }

  async owners(): Promise<string[]> {
    return (await this.secrets.namesUnder(FOLDER)).map((name) => name.slice(FOLDER.length + 1));
  }

  removeAll(personId: string): Promise<void> {
    return this.secrets.delete(nameOf(personId));
  }

  /** Gives what was there before. */
  async change(personId: string, change: (services: Service[]) => Service[]): Promise<Service[]> {
    for (;;) {
      const { value = [], revision } = await this.secrets.read(nameOf(personId), Services);
      if (await this.secrets.swap(nameOf(personId), revision, change(value))) return value;
    }
  }
}
