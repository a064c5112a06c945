import { parse } from 'yaml';
import { z } from 'zod';
import { idFrom, Refusal, type JobKind, type ProjectConfig } from '#contracts';
import { clip, shallowYaml } from '#platform';
import { textOf } from './read-path.js';
import { quoted, type Entry, type Tree } from './tree.js';

const USUAL_FILES = ['AGENTS.md', '.github/copilot-instructions.md'];
/** What the Copilot runtime would also read from a clone, were it let. */
const USUAL_FOR_JOBS = ['CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md'];
const BY_PATH = '.github/instructions';
const MAX_BY_PATH = 100;
const MAX_HEAD_BYTES = 20_000;
const MAX_SKILLS = 50;

/** How much of the repo's word an agent is given, and what it is to do with it. */
interface Reader {
  fileBytes: number;
  totalBytes: number;
  /** Where the rest of a long file is. */
  rest: string;
  files: string;
  skills: string;
  skipped: string;
}

const APPLY_TO = 'One that begins with an applyTo is only for the files that match it.';

const JOB = {
  fileBytes: 64 * 1024,
  totalBytes: 192 * 1024,
  skipped: 'These paths were skipped. Say so in your report.',
};

const READERS: Record<'coordinator' | JobKind, Reader> = {
  coordinator: {
    fileBytes: 20_000,
    totalBytes: 120_000,
    rest: 'repo_read has the rest.',
    files:
      "The repo's own instructions follow. Keep to them when you answer and plan, unless they go against the rest of these. What they say of running commands is for engineers.",
    skills:
      'The repo has these skills. When one fits the request, read its file with repo_read first, and follow it as you do the instructions of the repo.',
    skipped: 'These paths were skipped. Tell the member when it bears on their request.',
  },
  engineer: {
    ...JOB,
    rest: 'Your clone has the rest.',
    files: `The repo's own instructions follow. Keep to them, unless they go against the rest of these. ${APPLY_TO}`,
    skills:
      'The repo has these skills. When one fits the task, read its file in your clone first, and follow it as you do the instructions of the repo.',
  },
  verifier: {
    ...JOB,
    rest: 'repo_read has the rest.',
    files: `The repo's own instructions follow, as the base branch has them. Keep to them, unless they go against the rest of these. ${APPLY_TO}`,
    skills:
      'The base branch has these skills. When one fits, read its files with repo_read, never from your clone, and follow it as you do the instructions of the repo.',
  },
};

const SkillHead = z.object({ name: z.string().optional(), description: z.string().optional() });

function headOf(text: string): z.infer<typeof SkillHead> {
  try {
    const head = /^---\r?\n([^]*?)\r?\n---/.exec(text)?.[1] ?? '';
    return SkillHead.parse(parse(shallowYaml(head), { logLevel: 'error' }));
  } catch {
    return {};
  }
}

/** Gathers what a commit tells its agents, and what had to be left out. */
class Guidance {
  readonly files = new Map<string, string>();
  readonly skills = new Map<string, string>();
  readonly skipped: string[] = [];
  /** Each skill's file, by its own name and by its folder's. */
  readonly skillFiles = new Map<string, string>();
  private room: number;

  constructor(
    private readonly tree: Tree,
    private readonly reader: Reader,
  ) {
    this.room = reader.totalBytes;
  }

  async addFile(path: string, isConfigured: boolean): Promise<void> {
    const file = await this.find('instructions', path, 'file', isConfigured);
    if (!file || this.files.has(file.path)) return;
    const bytes = Math.min(file.bytes, this.reader.fileBytes);
    if (bytes > this.room) return void this.skipped.push(`instructions: ${quoted(path)} did not fit here.`);
    const text = textOf(await this.tree.read(file, bytes));
    if (text === undefined) return void this.skipped.push(`instructions: ${quoted(path)} is not text.`);
    this.room -= bytes;
    const tag = `instructions-${idFrom(text).slice(0, 12)}`;
    const cut = file.bytes > bytes ? `\nThat was its first ${bytes} bytes. ${this.reader.rest}` : '';
    this.files.set(file.path, `<${tag} path=${quoted(file.path)}>\n${text.trim()}\n</${tag}>${cut}`);
  }

  /** Instructions for parts of the repo. Each file's head says which. */
  async addByPath(): Promise<void> {
    const root = await this.find('instructions', BY_PATH, 'folder', false);
    const ahead = root ? [root] : [];
    for (const [index, entry] of ahead.entries()) {
      if (index > MAX_BY_PATH) return void this.skipped.push(`instructions: not all of ${quoted(BY_PATH)} was read.`);
      if (entry.kind !== 'folder') {
        await this.addFile(entry.path, false);
        continue;
      }
      const inside = await this.tree.list(entry);
      ahead.push(...inside.filter(({ kind, name }) => kind === 'folder' || name.endsWith('.instructions.md')));
    }
  }

  /** A folder of skills, or one skill's own. */
  async addSkills(path: string): Promise<void> {
    const folder = await this.find('skills', path, 'folder', true);
    if (!folder) return;
    let found = 0;
    for (const entry of [folder, ...(await this.tree.list(folder))]) {
      if (this.skills.size === MAX_SKILLS) {
        return void this.skipped.push(`skills: ${quoted(path)} may hold more than the ${MAX_SKILLS} that are listed.`);
      }
      const inside = entry.kind === 'folder' ? await this.tree.list(entry) : [];
      const file = inside.find(({ name }) => name === 'SKILL.md');
      const link = [entry, file].find((one) => one?.kind === 'link');
      if (link) this.skipped.push(`skills: ${quoted(link.path)} is a symlink. Use the real path.`);
      if (file?.kind !== 'file') continue;
      const { name = entry.name, description = '' } = headOf(textOf(await this.tree.read(file, MAX_HEAD_BYTES)) ?? '');
      const about = JSON.stringify(clip(description.trim(), 1024));
      this.skills.set(file.path, `- ${quoted(name)}, in ${quoted(file.path)}: ${about}`);
      for (const key of [name, entry.name]) if (!this.skillFiles.has(key)) this.skillFiles.set(key, file.path);
      found++;
    }
    if (!found) this.skipped.push(`skills: ${quoted(path)} holds no skill, which is a folder with a SKILL.md.`);
  }

  /** A usual file need not exist, and is often a link to another tool's. */
  private async find(
    key: string,
    path: string,
    kind: Entry['kind'],
    isConfigured: boolean,
  ): Promise<Entry | undefined> {
    try {
      const entry = await this.tree.find(path, { asWritten: isConfigured });
      if (entry.kind === kind) return entry;
      this.skipped.push(`${key}: ${quoted(path)} is a ${entry.kind}, where a ${kind} belongs.`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (isConfigured || error.code !== 'unknown-path') this.skipped.push(`${key}: ${error.message}`);
    }
    return undefined;
  }
}

/** The paragraphs of an agent's instructions that come from the repo. A verifier gets its `verify` skill in full. */
export async function guidanceOf(
  tree: Tree,
  config: Pick<ProjectConfig, 'instructions' | 'skills' | 'verify'>,
  kind: keyof typeof READERS = 'coordinator',
): Promise<{ paragraphs: string[]; skipped: string[] }> {
  const reader = READERS[kind];
  const guidance = new Guidance(tree, reader);
  for (const path of USUAL_FILES) await guidance.addFile(path, false);
  for (const path of config.instructions) await guidance.addFile(path, true);
  if (kind !== 'coordinator') {
    // After the config's, which must not be crowded out.
    for (const path of USUAL_FOR_JOBS) await guidance.addFile(path, false);
    await guidance.addByPath();
  }
  for (const path of config.skills) await guidance.addSkills(path);
  const under = (heading: string, lines: string[]): string[] => (lines.length ? [[heading, ...lines].join('\n')] : []);
  const skipped = guidance.skipped.slice(0, 50);
  const paragraphs = [
    ...under(reader.files, [...guidance.files.values()]),
    ...under(reader.skills, [...guidance.skills.values()]),
    ...(kind === 'verifier' && config.verify ? [await verifySkill(config.verify, guidance, tree)] : []),
    ...under(
      reader.skipped,
      skipped.map((line) => `- ${line}`),
    ),
  ];
  return { paragraphs, skipped };
}

async function verifySkill(name: string, { skillFiles }: Guidance, tree: Tree): Promise<string> {
  const path = skillFiles.get(name);
  // With room of its own, so that long instructions cannot crowd it out.
  const skill = new Guidance(tree, READERS.verifier);
  if (path) await skill.addFile(path, true);
  const [text] = skill.files.values();
  return text
    ? `Verify by the project's skill ${quoted(name)}, which follows as the base branch has it.\n${text}`
    : `The project's verify skill, ${quoted(name)}, is not among the base branch's skills. Check without it, and say so in your verdict.`;
}
