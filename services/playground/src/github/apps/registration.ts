import { z } from 'zod';
import { permissionsSchema } from '../rest/app.js';

export const Manifest = z.strictObject({
  name: z.string().min(1).max(34),
  url: z.url(),
  description: z.string().optional(),
  // Real GitHub takes any address. This one must not send a browser off the machine.
  redirect_url: z.url({ protocol: /^http$/, hostname: /^(127\.0\.0\.1|localhost)$/ }),
  public: z.boolean().default(false),
  default_permissions: permissionsSchema.default({}),
  default_events: z.array(z.string()).default([]),
  hook_attributes: z.strictObject({ url: z.url(), active: z.boolean().default(true) }).optional(),
});
export type Manifest = z.infer<typeof Manifest>;

/** There is one repo app and one sign-in app, and a manifest makes one of them anew. */
export const isSignInApp = (manifest: Manifest): boolean => !Object.keys(manifest.default_permissions).length;

export const SIGN_IN_SLUG = 'adjutant-sign-in';
