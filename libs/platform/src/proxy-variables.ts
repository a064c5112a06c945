import type { CompanyProxy } from './computer-settings.js';

const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '::1'];

/** The variables by which git, apt and most other programs use the company's proxy. They disagree on the case. */
export function proxyVariables(proxy?: CompanyProxy): Record<string, string> {
  if (!proxy) return {};
  const { url } = proxy;
  const direct = [...LOOPBACK_HOSTS, ...proxy.except].join();
  return { http_proxy: url, https_proxy: url, no_proxy: direct, HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: direct };
}
