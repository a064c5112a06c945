import { Module } from '@nestjs/common';
import { IdentityRows } from './identity.rows.js';
import { payerProviders } from './payer/index.js';
import { personProviders } from './person/index.js';
import { findSignedIn } from './signed-in.js';
import { usageProviders } from './usage/index.js';
import { workspaceHandlers } from './workspace/workspace.handlers.js';

@Module({
  providers: [
    ...personProviders,
    ...workspaceHandlers,
    ...usageProviders,
    ...payerProviders,
    findSignedIn,
    IdentityRows,
  ],
})
export class IdentityModule {}
