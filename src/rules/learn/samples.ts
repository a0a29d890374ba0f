import { z } from 'zod';
import { UsageError } from '../../http/errors.ts';
import { isJsonType } from '../../http/headers.ts';
import { parseTarget, type Target } from '../../http/target.ts';
import { ShapeIndex } from '../../prune/shape.ts';
import { minify } from '../../prune/validate.ts';

/** A recorded response. */
export interface Sample {
  target: Target;
  /** Minified. */
  body: Buffer;
}

/** A recorded result of an MCP tool. */
export interface ToolSample extends Pick<Sample, 'body'> {
  tool: string;
  server: string | undefined;
}

// http://www.softwareishard.com/blog/har-12-spec/
const entrySchema = z.object({
  request: z.object({ method: z.literal('GET'), url: z.string().regex(/^https?:/i) }),
  response: z.object({
    status: z.literal(200),
    content: z.object({ mimeType: z.string().refine(isJsonType), text: z.string(), encoding: z.string().nullish() }),
  }),
});

const HAR = new ShapeIndex([
  { signatures: [{ 'log.entries': ['*'], 'log.version': ['*'] }, { 'log.entries.request.url': ['*'] }] },
]);

const OPENAPI = new ShapeIndex([
  {
    signatures: [
      { openapi: ['3*'], paths: ['*'] },
      { openapi: ['3*'], info: ['*'] },
      { swagger: ['2*'], paths: ['*'] },
    ],
  },
]);
const OPENAPI_YAML = /^\ufeff?["']?(?:openapi|swagger)["']?: /m;

function samplesInHar(har: Buffer): Sample[] {
  const entries: unknown[] = [JSON.parse(har.toString()).log.entries].flat();
  return entries.flatMap((candidate) => {
    const entry = entrySchema.safeParse(candidate).data;
    if (!entry) return [];
    const { text, encoding } = entry.response.content;
    const body = minify(Buffer.from(text, encoding === 'base64' ? 'base64' : 'utf8'));
    return typeof body === 'string' ? [] : { target: parseTarget(entry.request.url), body };
  });
}

/** The responses in a file: those of a HAR, or else the file itself, as a response from `target`. */
export function samplesIn(name: string, bytes: Buffer, target: Target | undefined): Sample[] {
  const body = minify(bytes);
  if (typeof body === 'string' ? OPENAPI_YAML.test(bytes.toString()) : OPENAPI.recognise(body).size > 0) {
    throw new UsageError(
      `${name} is an OpenAPI description, not a response. Give responses or a HAR file, and then check the pack with: ` +
        'prunewire rules check --openapi FILE',
    );
  }
  if (typeof body === 'string') throw new UsageError(`${name} is neither JSON nor a HAR file (${body}).`);
  if (HAR.recognise(body).size > 0) {
    const samples = samplesInHar(body);
    if (samples.length === 0)
      throw new UsageError(`${name} holds no JSON answer to a GET. Export the HAR with its content.`);
    return samples;
  }
  if (!target) throw new UsageError(`Say where ${name} came from, with --url https://HOST/PATH.`);
  return [{ target, body }];
}
