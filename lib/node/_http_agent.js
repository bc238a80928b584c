import { Agent, defaults } from 'gyre:http/agent';

export default { Agent, globalAgent: defaults.agent };
