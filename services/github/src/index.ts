export { GitHubModule } from './github.module.js';
