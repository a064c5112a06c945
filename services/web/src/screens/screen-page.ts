import type { PageKind } from '../pages/kind.js';
import { serveLive } from './live-socket.js';
import { serveScreen } from './screen-socket.js';
import type { FindWatched, Watched } from './subjects.js';

export const screenPage = (find: FindWatched): PageKind<Watched> => ({
  find,
  name: 'screen',
  sockets: { live: { serve: serveLive }, screen: { serve: serveScreen } },
});
