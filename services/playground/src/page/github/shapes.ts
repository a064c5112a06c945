export interface Post {
  user: string;
  body: string;
  reactions?: string[];
}

export interface Issue extends Post {
  number: number;
  title: string;
  state: string;
  comments: Post[];
}

export interface Pull extends Issue {
  draft: boolean;
  head: string;
  base: string;
  sha: string;
}

export interface PullDetail extends Pull {
  commits: { sha: string; subject: string; author: string }[];
  diff: string;
}

export interface Repo {
  branches: Record<string, string>;
  pulls: Pull[];
  issues: Issue[];
}
