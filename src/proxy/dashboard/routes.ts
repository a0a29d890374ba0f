import type { ServerResponse } from 'node:http';
import type { Services } from '../../exchange/exchange.ts';
import { Problem } from '../../http/errors.ts';

export async function serveDashboard(_services: Services, _pathname: string, _response: ServerResponse): Promise<void> {
  throw new Problem('not-found', 'There is nothing here.');
}
