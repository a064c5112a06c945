const OWN_HOSTS = 'localhost,127.0.0.1,::1,0.0.0.0';

/** Programs disagree on which case they read. */
export const proxyVariables = (proxy: string): Record<string, string> => ({
  ...{ http_proxy: proxy, https_proxy: proxy, no_proxy: OWN_HOSTS },
  ...{ HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: OWN_HOSTS },
});
