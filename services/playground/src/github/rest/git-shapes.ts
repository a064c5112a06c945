import { basename } from 'node:path';
import type { CommitDetails, FileChange, TreeEntry } from '../git/bare-repository.js';
import type { Repo } from '../store.js';
import { nodeId } from './links.js';
import type { Shapes } from './shapes.js';

/** What one repository's git data looks like in GitHub's API. */
export class GitShapes {
  private readonly api: string;
  private readonly html: string;

  constructor(shapes: Shapes, repo: Repo) {
    this.api = shapes.apiUrl(repo);
    this.html = shapes.htmlUrl(repo);
  }

  listedBranch(name: string, sha: string): object {
    return { name, commit: { sha, url: `${this.api}/commits/${sha}` }, protected: false };
  }

  branch(name: string, commit: CommitDetails): object {
    const self = `${this.api}/branches/${encodeURIComponent(name)}`;
    return {
      name,
      commit: this.commit(commit),
      protected: false,
      protection: { enabled: false },
      protection_url: `${self}/protection`,
      _links: { self, html: `${this.html}/tree/${encodeURIComponent(name)}` },
    };
  }

  ref(name: string, sha: string, type: 'commit' | 'tag'): object {
    return {
      ref: `refs/${name}`,
      node_id: nodeId('Ref', name),
      url: `${this.api}/git/refs/${encodeURIComponent(name)}`,
      object: { sha, type, url: `${this.api}/git/${type}s/${sha}` },
    };
  }

  entry({ type, sha, size, path }: TreeEntry, commit: string): object {
    const address = path.split('/').map(encodeURIComponent).join('/');
    const isFile = type === 'blob';
    const _links = {
      self: `${this.api}/contents/${address}?ref=${commit}`,
      git: `${this.api}/git/${type}s/${sha}`,
      html: `${this.html}/${isFile ? 'blob' : 'tree'}/${commit}/${address}`,
    };
    return {
      ...{ name: basename(path), path, sha, size, type: isFile ? 'file' : 'dir' },
      ...{ url: _links.self, git_url: _links.git, html_url: _links.html, _links },
      download_url: isFile ? `${this.html}/raw/${commit}/${address}` : null,
    };
  }

  /** The shorter form that pushes and check suites carry. */
  briefCommit({ sha, tree, message, author, committer }: CommitDetails): object {
    const [by, through] = [author, committer].map(({ name, email }) => ({ name, email }));
    return {
      id: sha,
      tree_id: tree,
      message,
      timestamp: committer.date,
      author: by,
      committer: through,
      distinct: true,
      url: `${this.html}/commit/${sha}`,
    };
  }

  file({ path, status, sha, added, removed, patch }: FileChange, commit: string): object {
    const address = path.split('/').map(encodeURIComponent).join('/');
    return {
      ...{ sha, filename: path, status, additions: added, deletions: removed, changes: added + removed, patch },
      blob_url: `${this.html}/blob/${commit}/${address}`,
      raw_url: `${this.html}/raw/${commit}/${address}`,
      contents_url: `${this.api}/contents/${address}?ref=${commit}`,
    };
  }

  commit({ sha, tree, parents, message, author, committer }: CommitDetails): object {
    const url = `${this.api}/commits/${sha}`;
    return {
      sha,
      node_id: nodeId('Commit', sha),
      url,
      html_url: `${this.html}/commit/${sha}`,
      comments_url: `${url}/comments`,
      commit: {
        ...{ message, author, committer, comment_count: 0 },
        verification: { verified: false, reason: 'unsigned', signature: null, payload: null, verified_at: null },
        url: `${this.api}/git/commits/${sha}`,
        tree: { sha: tree, url: `${this.api}/git/trees/${tree}` },
      },
      // No account here has an e-mail address that a commit could be matched by.
      author: null,
      committer: null,
      parents: parents.map((parent) => ({
        sha: parent,
        url: `${this.api}/commits/${parent}`,
        html_url: `${this.html}/commit/${parent}`,
      })),
    };
  }
}
