import { join } from 'node:path';
import {
  proxyVariables,
  readIfPresent,
  trustedWith,
  writePrivateFile,
  type Environment,
  type Settings,
} from '#platform';

/** What takes the gateway's own git through the company's network. */
export function companyVariables({ home, proxy, companyCertificates }: Settings): Environment {
  const trusted = trustedWith(companyCertificates);
  if (!trusted) return proxyVariables(proxy);
  const bundle = join(home, 'trusted-cas.pem');
  const system = readIfPresent(process.env.GIT_SSL_CAINFO ?? '/etc/ssl/certs/ca-certificates.crt') ?? '';
  writePrivateFile(bundle, [system, ...trusted].join('\n'));
  return { ...proxyVariables(proxy), GIT_SSL_CAINFO: bundle };
}
