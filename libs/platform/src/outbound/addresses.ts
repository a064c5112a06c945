import { networkInterfaces } from 'node:os';
import ipaddr from 'ipaddr.js';
import { isWithin } from '../company-network.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const GLOBAL_IPV6 = '2000::/3';
// Azure serves its hosts' metadata on an address outside the reserved ranges.
const AZURE_METADATA = '168.63.129.16';
// By default a GKE cluster's Services have addresses here, which look public and lead only into that cluster.
const GKE_SERVICES = '34.118.224.0/20';

const isPublic = (address: Address): boolean =>
  address.range() === 'unicast' &&
  !isWithin(address, GKE_SERVICES) &&
  (address.kind() === 'ipv4' ? !isWithin(address, AZURE_METADATA) : isWithin(address, GLOBAL_IPV6));

interface Surroundings {
  /** Names, addresses and ranges that the operator has opened. */
  listed: string[];
  /** This machine's addresses. Even a public one leads to its own servers, past any firewall. */
  own: string[];
}

/** Whether `address`, which is what `host` resolved to, is public or listed. */
export function mayReach(host: string, address: string, { listed, own }: Surroundings): boolean {
  if (!ipaddr.isValid(address)) return false;
  // This also turns an IPv4 address written as IPv6 back into IPv4.
  const parsed = ipaddr.process(address);
  if (listed.some((entry) => entry === host || isWithin(parsed, entry))) return true;
  return isPublic(parsed) && !own.some((entry) => isWithin(parsed, entry));
}

const INSIDE_NAME = /^[^.]*\.?$|\.(localhost|local|localdomain|internal|intranet|corp|lan|home|arpa|svc)\.?$/;

export const isOutsideName = (host: string): boolean => !INSIDE_NAME.test(host);

export interface AddressRule {
  /** Whether to connect to `address`, which is what `host` resolved to. */
  mayReach(host: string, address: string): boolean;
  /** Whether a name that only the company's proxy can resolve may be handed to it. By default, an outside name may. */
  mayAskFor?(host: string): boolean;
}

const ownAddresses = (): string[] =>
  Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));

/** The internet, and the names, addresses and ranges that are listed. */
export const publicOr = (listed: string[]): AddressRule => ({
  mayReach: (host, address) => mayReach(host, address, { listed, own: ownAddresses() }),
  mayAskFor: (host) => listed.includes(host) || isOutsideName(host),
});

/** Link-local ranges, and where AWS, Google, Oracle, Alibaba and Azure serve credentials outside them. */
const METADATA = [
  ...['169.254.0.0/16', 'fe80::/10', 'fd00:ec2::/32', 'fd20:ce::254', 'fd00:c1::a9fe:a9fe'],
  ...['192.0.0.192', '100.100.100.200', AZURE_METADATA],
];
const METADATA_NAME = /^metadata\.(google\.internal|goog)\.?$/;
/** IPv6 ranges that lead to an IPv4 address, and the byte at which they hold it. */
const TRANSLATED = { '::/96': 12, '::ffff:0:0:0/96': 12, '64:ff9b::/32': 12, '2002::/16': 2 };

function isMetadata(address: Address): boolean {
  const [, from] = Object.entries(TRANSLATED).find(([range]) => isWithin(address, range)) ?? [];
  const meant = from ? ipaddr.fromByteArray(address.toByteArray().slice(from, from + 4)) : address;
  return METADATA.some((entry) => isWithin(meant, entry));
}

/** Private and loopback addresses too. */
export const allButMetadata: AddressRule = {
  mayReach: (host, address) =>
    !METADATA_NAME.test(host) && ipaddr.isValid(address) && !isMetadata(ipaddr.process(address)),
  mayAskFor: (host) => !METADATA_NAME.test(host) && isOutsideName(host),
};
