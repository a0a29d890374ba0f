import { describe, expect, it } from 'vitest';
import { execute } from '../support/cli.js';
import { testToolServerOn } from '../support/mcp-example.js';
import { BUN } from '../support/programs.js';

describe('the example tool server, on Bun', () => {
  it('has Bun to run on', async () => {
    expect((await execute(BUN, ['-e', 'console.log(Bun.version)'])).stdout).toMatch(/^\d+\.\d+/);
  });

  testToolServerOn(BUN);
});
