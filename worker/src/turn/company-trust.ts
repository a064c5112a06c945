import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { rootCertificates } from 'node:tls';
import { COMPANY_CERTIFICATES } from '#worker-protocol';

const SYSTEM_BUNDLE = '/etc/ssl/certs/ca-certificates.crt';
const BUNDLE = '/tmp/.trusted-cas.pem';

/** The variables by which programs trust the company's CA, if there is one. All but Node want the usual CAs with it. */
export function companyTrust(): Record<string, string> {
  if (!existsSync(COMPANY_CERTIFICATES)) return {};
  if (!existsSync(BUNDLE)) {
    const usual = existsSync(SYSTEM_BUNDLE) ? [readFileSync(SYSTEM_BUNDLE, 'utf8')] : rootCertificates;
    writeFileSync(`${BUNDLE}.new`, [...usual, readFileSync(COMPANY_CERTIFICATES, 'utf8')].join('\n'));
    renameSync(`${BUNDLE}.new`, BUNDLE);
  }
  const names = ['SSL_CERT_FILE', 'GIT_SSL_CAINFO', 'CURL_CA_BUNDLE', 'REQUESTS_CA_BUNDLE', 'PIP_CERT'];
  return { ...Object.fromEntries(names.map((name) => [name, BUNDLE])), NODE_EXTRA_CA_CERTS: COMPANY_CERTIFICATES };
}
