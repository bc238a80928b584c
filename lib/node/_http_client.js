import { ClientRequest } from 'gyre:http/request';

export default { ClientRequest };
