import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Secrets } from '#eventing';
import { Service } from './services.js';

const Services = z.array(Service);
const nameOf = (personId: string): string => `health-services.${personId}`;

/** A person's services are one sealed value, so a secret and the address that it is for only change together. */
@Injectable()
export class ServiceStore {
  constructor(private readonly secrets: Secrets) {}

  async of(personId: string): Promise<Service[]> {
    return (await this.secrets.read(nameOf(personId), Services)).value ?? [];
  }

  /** Gives what was there before. */
  async change(personId: string, change: (services: Service[]) => Service[]): Promise<Service[]> {
    for (;;) {
      const { value = [], revision } = await this.secrets.read(nameOf(personId), Services);
      if (await this.secrets.swap(nameOf(personId), revision, change(value))) return value;
    }
  }
}
