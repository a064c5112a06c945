import { noteHandlers } from './note.handlers.js';
import { removeOldNoteTexts } from './note.reactors.js';

export const noteProviders = [...noteHandlers, removeOldNoteTexts];
