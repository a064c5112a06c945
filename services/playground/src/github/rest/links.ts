type Links = Record<string, string>;

const below = (url: string, paths: Links): Links =>
  Object.fromEntries(Object.entries(paths).map(([name, path]) => [`${name}_url`, `${url}/${path}`]));

const samePath = (...names: string[]): Links => Object.fromEntries(names.map((name) => [name, name]));

/** GitHub's opaque id for a thing, in its older form. */
export const nodeId = (type: string, id: number | string): string => Buffer.from(`0:${type}${id}`).toString('base64');

/** The addresses that GitHub puts in every user, repo, issue and pull request. The playground serves few of them. */
export const userLinks = (url: string): Links =>
  below(url, {
    ...samePath('followers', 'subscriptions', 'repos', 'received_events'),
    following: 'following{/other_user}',
    gists: 'gists{/gist_id}',
    starred: 'starred{/owner}{/repo}',
    organizations: 'orgs',
    events: 'events{/privacy}',
  });

export const repoLinks = (url: string): Links =>
  below(url, {
    ...samePath('contributors', 'deployments', 'downloads', 'events', 'forks', 'hooks', 'languages', 'merges'),
    ...samePath('stargazers', 'subscribers', 'subscription', 'tags', 'teams'),
    archive: '{archive_format}{/ref}',
    assignees: 'assignees{/user}',
    blobs: 'git/blobs{/sha}',
    branches: 'branches{/branch}',
    collaborators: 'collaborators{/collaborator}',
    comments: 'comments{/number}',
    commits: 'commits{/sha}',
    compare: 'compare/{base}...{head}',
    contents: 'contents/{+path}',
    git_commits: 'git/commits{/sha}',
    git_refs: 'git/refs{/sha}',
    git_tags: 'git/tags{/sha}',
    issue_comment: 'issues/comments{/number}',
    issue_events: 'issues/events{/number}',
    issues: 'issues{/number}',
    keys: 'keys{/key_id}',
    labels: 'labels{/name}',
    milestones: 'milestones{/number}',
    notifications: 'notifications{?since,all,participating}',
    pulls: 'pulls{/number}',
    releases: 'releases{/id}',
    statuses: 'statuses/{sha}',
    trees: 'git/trees{/sha}',
  });

export const issueLinks = (url: string): Links =>
  below(url, { ...samePath('comments', 'events'), labels: 'labels{/name}' });

export function pullLinks(repoUrl: string, pageUrl: string, number: number, sha: string): object {
  const url = `${repoUrl}/pulls/${number}`;
  const related = {
    issue: `issues/${number}`,
    comments: `issues/${number}/comments`,
    commits: `pulls/${number}/commits`,
    review_comments: `pulls/${number}/comments`,
    review_comment: 'pulls/comments{/number}',
    statuses: `statuses/${sha}`,
  };
  const hrefs = Object.entries(related).map(([name, path]): [string, object] => [name, { href: `${repoUrl}/${path}` }]);
  return {
    url,
    html_url: pageUrl,
    diff_url: `${pageUrl}.diff`,
    patch_url: `${pageUrl}.patch`,
    ...below(repoUrl, related),
    _links: { self: { href: url }, html: { href: pageUrl }, ...Object.fromEntries(hrefs) },
  };
}
