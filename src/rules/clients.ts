import { memoised } from '../http/memo.ts';
import { matchesGlob } from '../prune/paths.ts';
import type { ClientDefinition } from './schema.ts';

export type Client = Omit<ClientDefinition, 'userAgent' | 'accept'>;

/** What is not in the table may be a program that reads any field. */
const UNKNOWN: Client = { id: 'unknown', kind: 'program' };

export class ClientTable {
  readonly #rows: { client: Client; agents: string[][]; accept: string[] | undefined }[];
  readonly #rowsFor = memoised((agent) =>
    this.#rows.filter(({ agents }) => agents.some((pieces) => matchesGlob(pieces, agent.toLowerCase()))),
  );

  /** The first row that matches wins. */
  constructor(definitions: ClientDefinition[]) {
    this.#rows = definitions.map(({ userAgent, accept, ...client }) => ({
      client,
      agents: userAgent.map((pattern) => pattern.toLowerCase().split('*')),
      accept: accept?.map((value) => value.toLowerCase()),
    }));
  }

  identify(userAgent = '', accept = ''): Client {
    return (
      this.#rowsFor(userAgent).find((row) => row.accept?.includes(accept.toLowerCase()) ?? true)?.client ?? UNKNOWN
    );
  }
}
