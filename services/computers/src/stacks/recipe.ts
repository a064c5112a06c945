export const RECIPE_FILE = '.adjutant/Dockerfile';
export const CA_FILE = '.adjutant/company-ca.pem';
export const BUNDLE_FILE = '.adjutant/ca-bundle.pem';

const FROM = /^([ \t]*FROM[ \t]+(?:--\S+[ \t]+)*)(\S+)(?:[ \t]+AS[ \t]+(\S+))?[ \t]*\r?$/gim;

const BUNDLE_VARIABLES = ['SSL_CERT_FILE', 'CURL_CA_BUNDLE', 'REQUESTS_CA_BUNDLE', 'PIP_CERT', 'GIT_SSL_CAINFO'];

// As arguments, they are set while the image is built and not when it runs.
const TRUST = [
  `COPY ${CA_FILE} ${BUNDLE_FILE} /etc/adjutant/`,
  'ARG NODE_EXTRA_CA_CERTS=/etc/adjutant/company-ca.pem',
  ...BUNDLE_VARIABLES.map((name) => `ARG ${name}=/etc/adjutant/ca-bundle.pem`),
];

/** The images that a Dockerfile starts from, without its own stages and those that a variable names. */
export function basesOf(dockerfile: string): string[] {
  const lines = [...dockerfile.matchAll(FROM)];
  const stages = lines.map(([, , , stage]) => stage?.toLowerCase());
  const named = lines
    .map(([, , image = '']) => image)
    .filter((image, index) => !stages.slice(0, index).includes(image.toLowerCase()));
  return [...new Set(named)].filter((image) => image !== 'scratch' && !image.includes('$'));
}

/** A template's Dockerfile, with each base under the name it has here, and trusting the company's CA if there is one. */
export const recipeOf = (dockerfile: string, bases: Map<string, string>, hasCa: boolean): string =>
  dockerfile.replace(FROM, (_line, from: string, image: string, stage?: string) =>
    [`${from}${bases.get(image) ?? image}${stage ? ` AS ${stage}` : ''}`, ...(hasCa ? TRUST : [])].join('\n'),
  );
