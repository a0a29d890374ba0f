import { UsageError } from '../../http/errors.ts';

export async function mcp(): Promise<undefined> {
  throw new UsageError('mcp is not built yet');
}

export const wrap = mcp;
