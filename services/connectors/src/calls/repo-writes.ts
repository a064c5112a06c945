interface Described {
  name: string;
  readOnly: boolean;
  inputSchema?: Record<string, unknown>;
}

/** GitHub's own, which are refused whatever a server says of them. Copilot's agent would push what it is told to. */
const KNOWN = new Set([
  'create_or_update_file',
  'push_files',
  'merge_pull_request',
  'update_pull_request_branch',
  'create_pull_request',
  'create_pull_request_with_copilot',
  'assign_copilot_to_issue',
]);

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .replace(/\b(pull|merge) ?requests?\b|\bmr\b/g, 'pr')
    .trim();

const OF_A_REPO = /\b(repos?|repository|repositories|git|branch|branches|pr)\b/;
const ONLY_TALK = /\b(comments?|notes?|reviews?|status|statuses|notifications?)\b/;
/** These write to a repo, whatever their arguments. */
const ALWAYS = /^(git )?(merge|push|commit|rebase)$|\bcherry ?pick\b|\bauto ?merge\b|\b(create|open|accept) pr$/;
/** These do so only when it is a repo that they work on: a drive has files too, and a sheet merges cells. */
const IN_A_REPO =
  /\b(merge|push|rebase|revert|commits?|branch|branches|refs?|tags?|releases?|files?|contents?|blob|tree|copilot to)\b|\bdelete repo/;

function argumentsOf({ inputSchema }: Described): string[] {
  const properties = inputSchema?.properties;
  return properties && typeof properties === 'object' ? Object.keys(properties).map(wordsOf) : [];
}

/** Whether a tool would change a repo's contents or merge, and so go around the push card. Its names are all there is. */
export function writesRepo(tool: Described): boolean {
  if (KNOWN.has(tool.name.toLowerCase())) return true;
  if (tool.readOnly) return false;
  const name = wordsOf(tool.name);
  if (ALWAYS.test(name)) return true;
  const isOfARepo = [name, ...argumentsOf(tool)].some((words) => OF_A_REPO.test(words));
  return isOfARepo && IN_A_REPO.test(name) && !ONLY_TALK.test(name);
}
