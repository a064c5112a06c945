import { Http } from '../mcp/http.js';
import { McpClient } from '../mcp/mcp-client.js';
import { testConnector } from '../mcp/test-connector.js';
import { Authorities } from '../oauth/authorities.js';
import { Renewals } from '../oauth/renewals.js';
import { signInHandlers } from '../oauth/sign-in.handlers.js';
import { SignInLinks } from '../oauth/sign-in-links.js';
import { SignIns } from '../oauth/sign-ins.js';
import { credentialHandlers } from './credential.handlers.js';
import { dropOrphanedCredentials } from './credential.reactors.js';
import { Credentials } from './credentials.js';

export const accessProviders = [
  ...[Credentials, ...credentialHandlers, dropOrphanedCredentials],
  ...[Authorities, Renewals, SignInLinks, SignIns, ...signInHandlers],
  ...[Http, McpClient, testConnector],
];
