export { SlackAppModule } from './slack-app.module.js';
export { SAMPLES, type Sample } from './cards/samples.js';
