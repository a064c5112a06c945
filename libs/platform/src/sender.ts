import ipaddr from 'ipaddr.js';

/** One subscriber has a whole /64. */
function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return '';
  const parsed = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(':') : parsed.toString();
}

/**
 * Whom to count a request against. Only a private peer can be our proxy, and only the last entry is its own word. The
 * peer stays part of the name, so one that lies cannot use up the allowance of anyone who comes another way.
 */
export function senderAt(peer: string, forwardedFor: string): string {
  const mayBeProxy = ipaddr.isValid(peer) && ipaddr.process(peer).range() !== 'unicast';
  return mayBeProxy ? `${peer} ${networkOf(forwardedFor.split(',').at(-1)?.trim() ?? '')}` : networkOf(peer);
}
