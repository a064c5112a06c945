import { Refusal } from '#contracts';
import type { BeginRun, ClearTimetable, EndCheck, FinishRun, HoldRoutine, MoveRun, OrderRoutine } from '#contracts';
import type { PauseOrphan, PutRoutine, Replan, ReportNews, Routine, TimetableEvent } from '#contracts';
import type { Decider } from '#eventing';
import { obey, put, removal } from './change-rules.js';
import { aboutOf, evolveRoutine, isAtWork } from './routine.js';
import { begin, end, replan } from './run-rules.js';

type RunCommand = MoveRun | FinishRun | ReportNews | EndCheck;
type Command = PutRoutine | OrderRoutine | ClearTimetable | PauseOrphan | HoldRoutine | BeginRun | Replan | RunCommand;

function decideRun(found: Routine | undefined, { type, data }: RunCommand): TimetableEvent[] {
  const routine = found?.run?.id === data.runId ? found : undefined;
  if (type === 'timetable.finish-run') return routine ? end(routine, data) : [];
  if (type === 'timetable.move-run') {
    const { stage, turn, at } = data;
    return routine ? [{ type: 'timetable.run-moved', data: { ...aboutOf(routine), stage, turn, at } }] : [];
  }
  if (!routine?.origin) throw new Refusal('check-over', 'This check has been cancelled. End your turn.');
  const { name, origin, run, ending } = routine;
  if (type === 'timetable.end-check') return ending ? [] : [{ type: 'timetable.check-ended', data: aboutOf(routine) }];
  if (run?.reported) throw new Refusal('already-reported', 'A run reports once, and this one has.');
  return [{ type: 'timetable.news-reported', data: { ...aboutOf(routine), name, origin, news: data.news } }];
}

/** One bot's routines and deferred checks, oldest first. */
export const timetable: Decider<Routine[], Command, TimetableEvent> = {
  name: 'timetable',
  snapshotShape: 2,

  decide(all = [], command) {
    if (command.type === 'timetable.clear') return all.map((routine) => removal(routine));
    const routine = all.find(({ routineId }) => routineId === command.data.routineId);
    switch (command.type) {
      case 'timetable.put':
        return put(all, command.data);
      case 'timetable.order':
        return obey(routine, command.data);
      case 'timetable.pause-orphan':
        return routine
          ? [{ type: 'timetable.routine-paused', data: { ...aboutOf(routine), because: 'owner-gone' } }]
          : [];
      case 'timetable.hold': {
        if (!routine || routine.held === command.data.hold) return [];
        const data = { ...command.data, owner: routine.owner, quiet: Boolean(routine.origin) };
        return [{ type: 'timetable.routine-held', data }];
      }
      case 'timetable.begin-run':
        return routine && !all.some(isAtWork) ? begin(routine, command.data.now) : [];
      case 'timetable.replan':
        return routine ? replan(routine, command.data.now) : [];
      default:
        return decideRun(routine, command);
    }
  },

  evolve(all = [], event) {
    const index = all.findIndex(({ routineId }) => routineId === event.data.routineId);
    const routine = evolveRoutine(all[index], event);
    return all.toSpliced(index < 0 ? all.length : index, 1, ...(routine ? [routine] : []));
  },
};
