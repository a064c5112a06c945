import type { Provider } from '@nestjs/common';
import { Whispers } from '../inbox/whispers.js';
import { Recovery } from '../recovery/recovery.js';
import { AgentStatus, settleAgentStatuses, showAgentStatus } from '../replies/agent-status.js';
import { LiveLines, showLiveLines } from '../replies/live-lines.js';
import { Bookmarks } from './bookmarks.js';
import { keepBookmarks } from './in-thread.js';
import { ThreadReader } from './thread-reader.js';

export const threadProviders: Provider[] = [
  ...[AgentStatus, Bookmarks, LiveLines, Recovery, ThreadReader, Whispers],
  ...[keepBookmarks, settleAgentStatuses, showAgentStatus, showLiveLines],
];
