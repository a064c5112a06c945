/** The reactions that tell a person what has become of their message. */
export const RECEIVED = 'eyes';
export const QUEUED = 'hourglass_flowing_sand';
export const STEERED = 'compass';
