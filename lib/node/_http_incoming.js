import { IncomingMessage } from 'gyre:http/incoming';

export default { IncomingMessage };
