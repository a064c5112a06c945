export interface DeviceCode {
  digest: string;
  userCode: string;
  clientId: string;
  scope: string;
  expiresAt: number;
  intervalSeconds: number;
  polledAt: number;
  answer?: { login: string; approved: boolean };
}

export interface Grant {
  login: string;
  clientId: string;
  scope: string;
  access: string;
  refresh?: string;
  expiresAt?: number;
}

/** Codes and tokens are kept as digests, so that a search of a home for one finds only a real leak. */
export interface Logins {
  rules: { deviceFlow: boolean; codeSeconds: number; intervalSeconds: number; tokenSeconds: number | null };
  /** By login. Whoever is not listed has a business seat. */
  plans: Record<string, string | null>;
  codes: DeviceCode[];
  grants: Grant[];
  /** What each request to the token route was for, and how it ended. */
  exchanges: { grant: string; outcome: string }[];
}
