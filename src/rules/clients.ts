import { type HeaderList, headerOf } from '../http/headers.ts';
import { memoised } from '../http/memo.ts';
import { matchesGlob } from '../prune/paths.ts';
import type { ClientDefinition } from './schema.ts';

export type Client = Omit<ClientDefinition, 'userAgent' | 'accept' | 'header'>;

/** What is not in the table may be a program that reads any field. */
const UNKNOWN: Client = { id: 'unknown', kind: 'program' };

export class ClientTable {
  readonly #rows: { client: Client; agents: string[][]; accept: string[] | undefined; header: string | undefined }[];
  readonly #rowsFor = memoised((agent) =>
    this.#rows.filter(({ agents }) => agents.some((pieces) => matchesGlob(pieces, agent.toLowerCase()))),
  );

  /** The first row that matches wins. */
  constructor(definitions: ClientDefinition[]) {
    this.#rows = definitions.map(({ userAgent, accept, header, ...client }) => ({
      client,
      agents: userAgent.map((pattern) => pattern.toLowerCase().split('*')),
      accept: accept?.map((value) => value.toLowerCase()),
      header: header?.toLowerCase(),
    }));
  }

  named(id: string | undefined): Client {
    return this.#rows.find(({ client }) => client.id === id)?.client ?? UNKNOWN;
  }

  identify(userAgent = '', headers: HeaderList = []): Client {
    const row = this.#rowsFor(userAgent).find(
      ({ accept, header }) =>
        (!accept || accept.includes(headerOf(headers, 'accept')?.toLowerCase() ?? '')) &&
        (!header || headerOf(headers, header) !== undefined),
    );
    return row?.client ?? UNKNOWN;
  }
}
