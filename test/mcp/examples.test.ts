import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { execute, ROOT } from '../support/cli.js';
import { testToolServerOn } from '../support/mcp-example.js';

describe('the example tool server', () => testToolServerOn(process.execPath));

it('runs the OpenAI tool loop to its answer', async () => {
  const result = await execute(process.execPath, [join(ROOT, 'examples', 'openai-tool-loop.js')]);
  expect(result).toMatchObject({ code: 0, stdout: 'The tool says {"city":"Lisbon","celsius":18}\n' });
});
