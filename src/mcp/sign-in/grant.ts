import type {
  AuthorizationServerMetadata,
  OAuthClientInformationFull,
  OAuthTokens,
} from '@modelcontextprotocol/client';

/** What one sign-in to one MCP server has given us, with all that a refresh needs. */
export interface Grant {
  /** Tells one sign-in from the next. A refresh leaves it as it is. */
  signedInAt: number;
  authorizationServer: string;
  metadata: AuthorizationServerMetadata | undefined;
  client: OAuthClientInformationFull;
  /** https://www.rfc-editor.org/rfc/rfc8707: the server that the tokens are for, as it names itself. */
  resource: string;
  /** What was asked for, which the next sign-in asks for too. */
  scope: string | undefined;
  /** Absent once they have lapsed for good. */
  tokens?: OAuthTokens | undefined;
}

/** The grant for one server, which all of a user's processes share. */
export interface GrantStore {
  read(): Grant | undefined;
  /** Replaces the grant with what `change` makes of it, while no other process can. Undefined forgets it. */
  update(change: (grant: Grant | undefined) => Promise<Grant | undefined>): Promise<void>;
}
