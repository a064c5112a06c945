export { SlackAppModule } from './slack-app.module.js';
