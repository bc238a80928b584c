import 'gyre:fetch/dispatcher';
import { loadPart } from 'gyre:fetch/parts';

export const { EventSource } = loadPart('web/eventsource/eventsource');
