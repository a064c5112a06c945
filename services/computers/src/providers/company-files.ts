import { X509Certificate } from 'node:crypto';
import { COMPANY_CERTIFICATES } from '#worker-protocol';

export interface GuestFile {
  path: string;
  text: string;
}

/** What makes a computer trust the company's CA. The worker points programs at the first; Chromium reads the second. */
export function companyFiles(certificates: string[]): GuestFile[] {
  if (!certificates.length) return [];
  const policy = { CACertificates: certificates.map((pem) => new X509Certificate(pem).raw.toString('base64')) };
  return [
    { path: COMPANY_CERTIFICATES, text: certificates.join('') },
    { path: '/etc/chromium/policies/managed/company-ca.json', text: JSON.stringify(policy) },
  ];
}
