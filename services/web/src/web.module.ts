import { Module } from '@nestjs/common';
import { Links } from './access/links.js';
import { Sessions } from './access/sessions.js';
import { timeTurns, TurnTimes } from './metrics/turn-times.js';
import { issueLink } from './pages/admit.js';
import { PageSockets } from './pages/sockets.js';
import { ScreenRelay } from './relay/screen-relay.js';
import { WebServer } from './web-server.js';

@Module({ providers: [WebServer, Links, Sessions, PageSockets, ScreenRelay, TurnTimes, issueLink, timeTurns] })
export class WebModule {}
