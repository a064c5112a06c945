import { z } from 'zod';

export const DeviceCode = z.object({ deviceCode: z.string(), userCode: z.string(), url: z.string() });
export type DeviceCode = z.infer<typeof DeviceCode>;

/** With no `expiresAt` the access token never expires, and there is no refresh token. */
export const Tokens = z.object({
  access: z.string(),
  refresh: z.string().optional(),
  expiresAt: z.number().optional(),
});
export type Tokens = z.infer<typeof Tokens>;

/** The secret of one sign-in: first its code, then its tokens. */
export const Grant = z.object({
  clientId: z.string(),
  code: DeviceCode.optional(),
  tokens: Tokens.optional(),
  /** Until then, one process has the sole right to spend the refresh token. */
  claimedUntil: z.number().optional(),
});
export type Grant = z.infer<typeof Grant>;

export const grantName = (personId: string, grantId: string): string => `github-grant.${personId}.${grantId}`;
