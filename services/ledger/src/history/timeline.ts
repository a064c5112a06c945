import type { HistoryEntry, Task } from '#contracts';
import type { Recorded } from '#eventing';
import { evolveTask } from '../task/evolve-task.js';
import { CARD_WORDING } from './card-wording.js';
import { causesAmong } from './causes.js';
import { PULL_WORDING } from './pull-wording.js';
import { REQUEST_WORDING } from './request-wording.js';
import { Scene, type Told } from './scene.js';
import { isTaskEvent, type Story } from './story.js';
import { TASK_WORDING } from './task-wording.js';

const WORDING = { ...REQUEST_WORDING, ...TASK_WORDING, ...CARD_WORDING, ...PULL_WORDING };

/** An event with no wording of its own is still told, by its name. */
function tell(scene: Scene): Told | undefined {
  const { type, data } = scene.event;
  const word = WORDING[type] as ((data: unknown, scene: Scene) => Told | undefined) | undefined;
  return word ? word(data, scene) : [scene.sender, `recorded: ${type.replace(/[.-]/g, ' ')}`];
}

export function timelineOf(story: Story): HistoryEntry[] {
  const told = new Map<Recorded, HistoryEntry>();
  let task: Task | undefined;
  for (const event of story.events) {
    const [actor, deed] = tell(new Scene(event, task, story)) ?? [];
    const { time: at, type, sequence } = event;
    if (actor) told.set(event, { number: told.size + 1, at, actor, text: `${actor.name} ${deed}`, type, sequence });
    if (isTaskEvent(event)) task = evolveTask(task, event);
  }
  const causes = causesAmong(story.events, (event) => told.has(event));
  return [...told].map(([event, entry]) => {
    const cause = causes.get(event);
    return cause ? { ...entry, cause: told.get(cause)?.number } : entry;
  });
}
