import type { WebSocket } from 'ws';
import type { PersonView } from '#contracts';
import type { Context } from '#eventing';
import type { PageFile } from './files.js';

export interface Subject {
  title: string;
}

/** One open socket of someone who has been let in. It is closed when they no longer would be. */
export interface Visit<S extends Subject> {
  socket: WebSocket;
  person: PersonView;
  /** Kept up to date by each check of their access. */
  subject: S;
  closed: AbortSignal;
  context: Context;
}

/** One kind of page. Links, sessions, headers, the 404 and the checks on open sockets come with being listed. */
export interface PageKind<S extends Subject = Subject> {
  /** What this person may see under that id. Nothing both for an outsider and for what does not exist. */
  find(id: string, person: PersonView, context: Context): Promise<S | undefined>;
  /** Its module under `browser/`, and its style sheet under `public/`. */
  name: string;
  /** Served at `/pages/<kind>/<id>/<folder>/<name>`. Both are ids, so neither can be a path. */
  file?(subject: S, folder: string, name: string, context: Context): Promise<PageFile | undefined>;
  /** Each is served at `/pages/<kind>/<id>/<name>`. */
  sockets: Record<string, { serve(visit: Visit<S>): Promise<void> }>;
}
