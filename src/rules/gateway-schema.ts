import { z } from 'zod';
import { many, name, strict } from './schema-values.ts';

const keys = many(z.string());

export const gatewaySchema = strict({
  id: name,
  tool: many(z.string()).describe("Names of the gateway's own tool, with `*`"),
  calls: z.string().optional().describe('The argument that holds a list of calls, if it takes several at once'),
  name: keys.describe('The argument that names the real tool. The first that is given counts'),
  server: keys.default([]).describe("The argument that names that tool's server"),
  arguments: keys.default([]).describe("The arguments that hold that tool's own, as objects or as JSON text"),
  answer: keys.optional().describe("Where that tool's answer may lie in the result, as dotted keys. `.` is all of it"),
});

export type GatewayDefinition = z.output<typeof gatewaySchema>;
