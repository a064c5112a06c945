/** Where a computer has the company's CA certificates, if the operator has set any. */
export const COMPANY_CERTIFICATES = '/etc/company-ca.pem';
