import { type FetchLike, OAuthError, OAuthErrorCode, refreshAuthorization } from '@modelcontextprotocol/client';
import type { Grant } from './grant.ts';
import { causeOf } from './oauth-requests.ts';

const UNKNOWN_CLIENT: string[] = [OAuthErrorCode.InvalidClient, OAuthErrorCode.UnauthorizedClient];

/** The grant with new tokens or, if it has lapsed, what is still good of it. Rejects if a later try may yet succeed. */
export async function refreshed(grant: Grant, fetchFn: FetchLike): Promise<Grant | undefined> {
  const { authorizationServer, metadata, client, resource } = grant;
  const lapsed = { ...grant, tokens: undefined };
  const refreshToken = grant.tokens?.refresh_token;
  if (!refreshToken) return lapsed;
  try {
    const options = { metadata, clientInformation: client, refreshToken, resource, fetchFn };
    return { ...grant, tokens: await refreshAuthorization(authorizationServer, options) };
  } catch (error) {
    if (error instanceof OAuthError) return UNKNOWN_CLIENT.includes(error.code) ? undefined : lapsed;
    throw new Error(`The sign-in could not be refreshed. ${causeOf(error)}`);
  }
}
