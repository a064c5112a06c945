import { z } from 'zod';
import { ServiceSource, TemplateName, type StackChoice } from './template.js';

/** The first that a repo has is read. */
export const PROJECT_FILE_NAMES = [
  'adjutant.project.yaml',
  'adjutant.project.yml',
  'chiefbot.project.yaml',
  'chiefbot.project.yml',
] as const;
export const MAX_CONFIG_BYTES = 64 * 1024;

const text = (max: number, error = 'must be text'): z.ZodString =>
  z.string({ error }).max(max, `must be at most ${max} characters long`);
const list = <S extends z.ZodType>(item: S, example: string): z.ZodArray<S> =>
  z.array(item, { error: `must be a list, such as [${example}]` }).max(100, 'must have at most 100 entries');
const keys = <S extends z.ZodRawShape>(shape: S): z.ZodObject<S, z.core.$strict> =>
  z.strictObject(shape, { error: `must hold keys, such as "${Object.keys(shape)[0]}: …"` });

const command = text(4000, 'must be one shell command, as text');
const Name = text(100).regex(/^[A-Za-z0-9][\w.-]*$/, 'must be a name of letters, digits, dots, dashes or underscores');
const Variable = text(100).regex(/^[A-Za-z_]\w*$/, "must be a variable's name, such as API_KEY, with no value");
const RepoPath = text(300).regex(
  /^(?![/~]|[A-Za-z]:)(?!(?:.*\/)?\.\.(?:\/|$))[^\\\t\n\r]+$/,
  'must be a path inside the repo, from its root, with / between folders and no ..',
);
const PLACES = 'must be a number, whole and from 1 to 50';

export const ProjectCommands = keys({
  setup: command.optional().describe("Runs with sh -c in each job's clone, before its agent starts."),
  build: command.optional().describe('Builds the project.'),
  test: command.optional().describe('Runs its tests.'),
  dev: command.optional().describe('Starts the app.'),
  devUrl: text(2000)
    .regex(/^https?:\/\/[^\s/?#]+(?:[/?#]\S*)?$/, 'must be an address, such as http://localhost:3000')
    .optional()
    .describe('Where the app then answers.'),
});
export type ProjectCommands = z.infer<typeof ProjectCommands>;

const McpServer = keys({
  command: command.min(1),
  args: list(text(4000), '-y, some-package').optional(),
  env: z.record(Variable, text(4000), { error: 'must hold variables, such as "DEBUG: 1"' }).optional(),
});

/** What a project's file, or its settings, may set. */
export const ConfigKeys = keys({
  commands: ProjectCommands.optional().describe("The project's commands. Settings replace them one by one."),
  instructions: list(RepoPath, 'docs/agents.md').optional().describe('Files for agents to read besides AGENTS.md.'),
  skills: list(RepoPath, '.agents/skills').optional().describe('Folders of skills for agents to load.'),
  verify: Name.optional().describe('The skill for a verifier to follow.'),
  connectors: list(Name, 'github').optional().describe("The workspace's connectors that the agents need."),
  mcp: z
    .record(Name, McpServer, { error: 'must hold servers by name, each with a command' })
    .optional()
    .describe('MCP servers, over stdio, for engineers and verifiers.'),
  secrets: list(Variable, 'API_KEY').optional().describe('The names of secrets, never their values.'),
  workers: keys({
    max: z.int(PLACES).min(1, PLACES).max(50, PLACES).optional().describe('How many jobs work at once.'),
  }).optional(),
  template: TemplateName.nullable().optional().describe("Each job's service stack. null in settings turns it off."),
  service: TemplateName.nullable().optional().describe("Which of the template's services this repo is."),
  services: z
    .record(TemplateName, ServiceSource, { error: 'must hold services by name' })
    .optional()
    .describe('Where each other service comes from.'),
});
export type ConfigKeys = z.infer<typeof ConfigKeys>;

/** The keys that apply, with their defaults. */
export const ProjectConfig = z.object({
  instructions: ConfigKeys.shape.instructions.default([]),
  commands: ProjectCommands.default({}),
  skills: ConfigKeys.shape.skills.default([]),
  verify: ConfigKeys.shape.verify,
  connectors: ConfigKeys.shape.connectors.default([]),
  mcp: ConfigKeys.shape.mcp.default({}),
  secrets: ConfigKeys.shape.secrets.default([]),
  workers: z.object({ max: z.int().default(2) }).prefault({}),
  template: TemplateName.optional(),
  service: TemplateName.optional(),
  services: ConfigKeys.shape.services.default({}),
});
export type ProjectConfig = z.infer<typeof ProjectConfig>;

export const stackOf = ({ template, service, services }: ProjectConfig): StackChoice | undefined =>
  template === undefined ? undefined : { template, service, services };
