// https://spec.openapis.org/oas/v3.1.0 and https://spec.openapis.org/oas/v2.0
import { load } from 'js-yaml';
import { UsageError } from '../../http/errors.ts';
import { ANYTHING, listOf, type Mapping, mappingOf, Schemas } from './schemas.ts';

export interface Operation {
  method: string;
  /** As the description has it, with `{name}` for each parameter. */
  path: string;
  /** The URLs that the path may stand below. One with no host is relative. */
  servers: string[];
}

/** An operation that answers with JSON. */
export interface Endpoint extends Operation {
  response: Mapping;
}

export const hasSchema = ({ response }: Endpoint): boolean => response !== ANYTHING;

export interface Description {
  endpoints: Endpoint[];
  /** The operations that answer with something else, such as a file. */
  others: Operation[];
  schemas: Schemas;
}

const METHODS = ['get', 'post', 'put', 'patch', 'delete'];

function parse(name: string, bytes: Buffer): unknown {
  const text = new TextDecoder().decode(bytes);
  try {
    // Not the parser that reads packs. That one knows the line of every value, but on a description of 4 MB it took
    // eight times the CPU and twice the memory, and vendors' files are up to ten times as large.
    return /^\s*\{\s*"/.test(text) ? JSON.parse(text) : load(text, { json: true });
  } catch (error) {
    throw new UsageError(`${name} is neither JSON nor YAML in UTF-8: ${(error as Error).message.split('\n')[0]}`);
  }
}

function serversIn(servers: unknown): string[] | undefined {
  const urls = listOf(servers).map((server) => {
    const { url = '', variables } = mappingOf(server);
    return String(url).replace(/\{([^{}]*)\}/g, (_, name) =>
      String(mappingOf(mappingOf(variables)[name]).default ?? name),
    );
  });
  return urls.length > 0 ? urls : undefined;
}

/** The schema of an operation's successful responses, or undefined if none of them is JSON. */
function responseOf(operation: Mapping, root: Mapping, schemas: Schemas): Mapping | undefined {
  const responses = Object.entries(mappingOf(operation.responses));
  const successes = responses.filter(([status]) => status.startsWith('2'));
  const isJson = (type: unknown): boolean => /json|\*\/\*/i.test(String(type));
  const found = (successes.length > 0 ? successes : responses.filter(([status]) => status === 'default')).flatMap(
    ([, each]) => {
      const { content, schema } = schemas.resolve(each);
      const bodies = Object.entries(mappingOf(content)).filter(([type]) => isJson(type));
      if (!schema) return bodies.map(([, body]) => mappingOf(body).schema ?? ANYTHING);
      return listOf(operation.produces ?? root.produces ?? 'application/json').some(isJson) ? [schema] : [];
    },
  );
  if (found.length === 0) return undefined;
  return found.length === 1 ? schemas.resolve(found[0]) : { anyOf: found };
}

/** Reads OpenAPI 3 or Swagger 2, in JSON or YAML. */
export function readDescription(name: string, bytes: Buffer): Description {
  const root = mappingOf(parse(name, bytes));
  if (!/^[23]\b/.test(String(root.openapi ?? root.swagger))) {
    throw new UsageError(`${name} is no OpenAPI description: it has neither "openapi: 3.x" nor "swagger: 2.0".`);
  }
  const schemas = new Schemas(root);
  const usual = serversIn(root.servers) ?? [`${root.host ? `https://${root.host}` : ''}${root.basePath ?? ''}`];
  const endpoints: Endpoint[] = [];
  const others: Operation[] = [];
  for (const [path, each] of Object.entries(mappingOf(root.paths))) {
    const item = schemas.resolve(each);
    for (const method of METHODS.filter((name) => item[name])) {
      const described = mappingOf(item[method]);
      const servers = serversIn(described.servers) ?? serversIn(item.servers) ?? usual;
      const operation = { method: method.toUpperCase(), path, servers };
      const response = responseOf(described, root, schemas);
      if (response) endpoints.push({ ...operation, response });
      else others.push(operation);
    }
  }
  if (endpoints.length > 0) return { endpoints, others, schemas };
  if (others.length === 0) throw new UsageError(`${name} describes no endpoint.`);
  // A description that is silent on every response still has routes to check.
  return { endpoints: others.map((operation) => ({ ...operation, response: ANYTHING })), others: [], schemas };
}
