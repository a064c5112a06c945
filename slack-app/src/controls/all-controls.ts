import { modelControls } from '../models/model-controls.js';
import { workspaceControls } from '../workspaces/workspace-controls.js';
import type { Controls } from './controls.js';

export const ALL_CONTROLS: Controls[] = [workspaceControls, modelControls];
