import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { TemplateName } from '#contracts';
import { OperatorError, readYamlFile } from '#platform';
import { ComposeFile } from './compose-file.js';
import { Manifest } from './manifest.js';
import { partsOf, problemsIn, type Part, type Problem, type Template } from './template.js';

const MANIFEST_NAMES = ['template.yaml', 'template.yml'];
const COMPOSE_NAMES = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml'];
const BUILDKIT_ONLY = /^\s*(RUN\s+--\w+|(COPY|ADD)\s+(--\S+\s+)*--(link|chmod)|(RUN|COPY)\s+<<)/im;

const wrong = (file: string, problem: string): OperatorError =>
  new OperatorError(`Invalid template ${file}. ${problem}`);

function fileIn(folder: string, names: string[]): string {
  const [found, other] = names.filter((name) => existsSync(join(folder, name)));
  if (!found) throw wrong(folder, `It has no ${names[0]}`);
  if (other) throw wrong(folder, `It has both ${found} and ${other}`);
  return join(folder, found);
}

function* problemsInBuild(folder: string, { name, build }: Part): Generator<Problem> {
  if (!build) return;
  const kindOf = (path: string): 'file' | 'folder' | undefined => {
    if (!existsSync(path) || !`${realpathSync(path)}${sep}`.startsWith(`${realpathSync(folder)}${sep}`))
      return undefined;
    return statSync(path).isFile() ? 'file' : 'folder';
  };
  const problem = (key: string, message: string): Problem => ({
    file: 'compose',
    key: `services.${name}.build.${key}`,
    message,
  });
  const dockerfile = resolve(folder, build.context, build.dockerfile);
  if (kindOf(resolve(folder, build.context)) !== 'folder') {
    yield problem('context', `${build.context} must be a folder inside the template`);
  } else if (kindOf(dockerfile) !== 'file') {
    yield problem('dockerfile', `${build.dockerfile} must be a file inside the template`);
  } else {
    const [syntax] = BUILDKIT_ONLY.exec(readFileSync(dockerfile, 'utf8')) ?? [];
    if (syntax) yield problem('dockerfile', `"${syntax.trim()}" needs BuildKit, which stacks do not use`);
  }
}

/** Whatever is wrong is an `OperatorError` that names the file and the key. */
export function readTemplate(folder: string): Template {
  const name = TemplateName.safeParse(basename(folder));
  if (!name.success) throw wrong(folder, `Its name ${name.error.issues[0]?.message}`);
  const files = { manifest: fileIn(folder, MANIFEST_NAMES), compose: fileIn(folder, COMPOSE_NAMES) };
  const manifest = readYamlFile(files.manifest, Manifest, wrong);
  const compose = readYamlFile(files.compose, ComposeFile, wrong);
  const parts = partsOf(manifest, compose);
  const [problem] = [...problemsIn(manifest, compose), ...parts.flatMap((part) => [...problemsInBuild(folder, part)])];
  if (problem) throw wrong(files[problem.file], `${problem.key}: ${problem.message}`);
  const { services, ...about } = manifest;
  return { ...about, name: name.data, folder, parts };
}
