const hoursAhead = 12 - new Date().getUTCHours();

/** A time zone where it is about noon, so that no day of usage ends during a test. These names have the sign reversed. */
export const MIDDAY_ZONE = `Etc/GMT${hoursAhead > 0 ? '-' : '+'}${Math.abs(hoursAhead)}`;
