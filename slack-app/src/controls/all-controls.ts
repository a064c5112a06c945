import type { Controls } from './controls.js';

export const ALL_CONTROLS: Controls[] = [];
