import { allButMetadata, publicOr, type AddressRule } from '#platform';

/** Where a check may go. No list opens a metadata address. */
export function reachOf(listed: string[]): AddressRule {
  if (!listed.length) return allButMetadata;
  const narrowed = publicOr(listed);
  return {
    ...allButMetadata,
    mayReach: (host, address) => allButMetadata.mayReach(host, address) && narrowed.mayReach(host, address),
  };
}
