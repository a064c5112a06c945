export { createPullRequest } from './create-pull-request.js';
