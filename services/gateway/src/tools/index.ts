export { briefFor } from '../briefs/brief-for.js';
export { callTool } from './toolbox.js';
