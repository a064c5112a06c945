/** A computer as its agent sees it. */
export const GUEST = {
  user: 'agent',
  id: 1000,
  hostname: 'computer',
  home: '/home/agent',
  product: '/opt/adjutant',
  node: '/opt/node',
  gateway: '/run/gateway',
  credential: '/run/credential',
};

/** The user and group that root's computers run as. Debian gives this id to no account, so it owns nothing else. */
export const HOST_ID_UNDER_ROOT = 65533;

export const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin';

export const GUEST_ENVIRONMENT = {
  HOME: GUEST.home,
  PATH: `${GUEST.node}/bin:${SYSTEM_PATH}`,
  LANG: 'C.UTF-8',
  ADJUTANT_SOCKET: `${GUEST.gateway}/gateway.sock`,
  ADJUTANT_CREDENTIAL_FILE: GUEST.credential,
};
