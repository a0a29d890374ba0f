import { unescape as unescapeUri } from 'node:querystring';

/** A mapping in a description. Vendors' files are often slightly off, so nothing about its values is taken on trust. */
export type Mapping = Record<string, unknown>;

const isMapping = (value: unknown): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const mappingOf = (value: unknown): Mapping => (isMapping(value) ? value : {});

export const listOf = (value: unknown): unknown[] => [value ?? []].flat();

/** A property of a schema. */
export interface Member {
  key: string;
  /** The name of the schema that declares it, if that has one. */
  owner: string;
  schema: Mapping;
}

/** What a value may hold. Alternatives are taken together, and arrays are looked through, as paths look through them. */
export interface Contents {
  members: Member[];
  /** For a map, whose keys the description does not list: the schemas of its values. */
  entries: Member[];
}

/** The schema of a value that may be anything. */
export const ANYTHING: Mapping = {};

/** Keywords whose schemas describe the same value, or the items of it. */
const PARTS = ['allOf', 'oneOf', 'anyOf', 'then', 'else', 'items', 'prefixItems'];

function isFreeForm(schema: Mapping): boolean {
  const described = ['$ref', 'properties', 'additionalProperties', 'patternProperties', 'enum', 'const', ...PARTS];
  if (described.some((keyword) => keyword in schema)) return false;
  return schema.type === undefined || listOf(schema.type).includes('object');
}

/** Reads the schemas of one description. */
export class Schemas {
  /** References to other files, or to nothing. What they stand for is taken to be free-form. */
  readonly unresolved = new Set<string>();
  readonly #root: Mapping;
  readonly #targets = new Map<string, unknown>();
  readonly #names = new Map<Mapping, string>();
  readonly #contents = new Map<Mapping, Contents>();

  constructor(root: Mapping) {
    this.#root = root;
  }

  /** Follows `$ref`s to the object that they name. One that has properties of its own stands for itself. */
  resolve(value: unknown): Mapping {
    const passed = new Set<Mapping>();
    let at = mappingOf(value);
    while (typeof at.$ref === 'string' && !at.properties && !passed.has(at)) {
      passed.add(at);
      at = this.#targetOf(at.$ref);
    }
    return at;
  }

  /** A reference is a JSON Pointer in a URI fragment (RFC 6901, section 6). */
  #targetOf(reference: string): Mapping {
    if (!this.#targets.has(reference)) {
      const [file, ...parts] = unescapeUri(reference).split('/');
      const keys = parts.map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~'));
      const target = keys.reduce<unknown>((at, key) => (at as Mapping | null)?.[key], file === '#' ? this.#root : null);
      if (target === undefined || target === null) this.unresolved.add(reference);
      if (isMapping(target)) this.#names.set(target, keys.at(-1) ?? '');
      this.#targets.set(reference, target);
    }
    const target = this.#targets.get(reference);
    return isMapping(target) ? target : ANYTHING;
  }

  contentsOf(schema: Mapping): Contents {
    const contents = this.#contents.get(schema) ?? this.#read(schema);
    this.#contents.set(schema, contents);
    return contents;
  }

  #read(start: Mapping): Contents {
    const contents: Contents = { members: [], entries: [] };
    // Each part, with the name of the nearest schema around it that has one. The loop also visits what it adds.
    const parts = new Map([[start, this.#names.get(start) ?? '']]);
    for (const [part, owner] of parts) {
      for (const [key, schema] of Object.entries(mappingOf(part.properties))) {
        contents.members.push({ key, owner, schema: this.resolve(schema) });
      }
      const values = [part.additionalProperties, ...Object.values(mappingOf(part.patternProperties))];
      for (const value of values.filter(Boolean)) {
        contents.entries.push({ key: '*', owner, schema: value === true ? ANYTHING : this.resolve(value) });
      }
      const referred = typeof part.$ref === 'string' ? [this.#targetOf(part.$ref)] : [];
      for (const inner of [...referred, ...PARTS.flatMap((keyword) => listOf(part[keyword]))]) {
        const schema = this.resolve(inner);
        if (!parts.has(schema)) parts.set(schema, this.#names.get(schema) ?? owner);
      }
    }
    // Beside described parts, a bare `type: object` only adds a comment or `nullable`.
    if (contents.members.length + contents.entries.length === 0 && [...parts.keys()].some(isFreeForm)) {
      contents.entries.push({ key: '*', owner: parts.get(start) ?? '', schema: ANYTHING });
    }
    return contents;
  }
}
