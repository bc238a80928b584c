import { validateHeaderName, validateHeaderValue } from 'gyre:http/fields';
import { OutgoingMessage } from 'gyre:http/outgoing';

export default { OutgoingMessage, validateHeaderName, validateHeaderValue };
