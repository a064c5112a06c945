import type { Heading, ShownScreen } from '../../screens/messages.js';
import type { Notice } from '../shell/parts.js';

/** What shows in place of the picture. `lost` is why the last connection ended, if there was one. */
export function whyDark(heading: Heading, screen: ShownScreen | undefined, lost: string | undefined): Notice {
  if (heading.computerId && !screen) return { icon: 'spinner', title: 'Connecting…' };
  if (screen?.power === 'waking') return { icon: 'spinner', title: 'Waking up…' };
  if (screen?.power === 'awake') {
    return lost === undefined
      ? { icon: 'spinner', title: 'Opening the screen…', text: 'The desktop takes a moment the first time.' }
      : { icon: 'spinner', title: 'Reconnecting…', text: lost };
  }
  if (screen?.canWake)
    return { icon: 'moon', title: 'Asleep', text: screen.failure ?? 'Its files and logins are kept.' };
  return heading.upcoming
    ? { icon: 'screen', title: 'Not started yet', text: 'The screen shows here once the job has a computer.' }
    : {
        icon: 'screen',
        title: 'This screen is gone',
        text: 'It shows only while a job is open. The transcript stays.',
      };
}

export function whoDrives({ agent }: Heading, driver: ShownScreen['driver'], isDriving: boolean): [string, string] {
  if (isDriving) return ['You are in control', `${agent} waits until you hand back.`];
  if (driver?.isYou) return ['You are in control in another tab', 'Hand back there, or close it.'];
  if (driver) return [`${driver.name} is in control`, 'Your clicks and keys do nothing.'];
  return ['Watching', 'Take control to click and type.'];
}
