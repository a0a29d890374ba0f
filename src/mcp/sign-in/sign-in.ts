// MCP's authorization, from a server's challenge to a saved grant. It takes the SDK's steps one by one and not its
// `auth`, which sends no `resource` to a server without metadata, and starts a sign-in when a refresh merely times out.
import { setTimeout as sleep } from 'node:timers/promises';
import * as sdk from '@modelcontextprotocol/client';
import { type Callback, openCallback } from './callback.ts';
import type { Grant, GrantStore } from './grant.ts';
import { causeOf, checkScheme, quoted } from './oauth-requests.ts';

export interface SignIn {
  server: URL;
  /** The server's `WWW-Authenticate` header, or an empty string. */
  challenge: string;
  grants: GrantStore;
  fetchFn: sdk.FetchLike;
  /** Throws if the server may not send the user to this page. */
  checkPage(url: URL): void;
  /** Brings the user to the authorization server's page. */
  open(url: string): void;
  say(message: string): void;
  /** How long the user has. */
  patienceMs: number;
}

type Terms = Pick<Grant, 'authorizationServer' | 'metadata' | 'resource' | 'scope'>;

const POLL_MS = 500;

async function discover({ server, challenge, fetchFn }: SignIn, earlier: Grant | undefined): Promise<Terms> {
  // The SDK reads a challenge only if it is the header's first.
  const headers = { 'www-authenticate': challenge.replace(/^.*?,\s*(?=Bearer )/i, '') };
  const asked = sdk.extractWWWAuthenticateParams(new Response(null, { headers }));
  const found = await sdk.discoverOAuthServerInfo(server, { resourceMetadataUrl: asked.resourceMetadataUrl, fetchFn });
  const { authorizationServerUrl: authorizationServer, authorizationServerMetadata: metadata } = found;
  // Without the query, which may hold a key.
  const resource = found.resourceMetadata?.resource ?? server.origin + server.pathname.replace(/^\/$/, '');
  // With a last slash, which the server's name for itself may have although the user left it out.
  const requestedResource = server.origin + server.pathname.replace(/\/?$/, '/');
  if (!sdk.checkResourceAllowed({ requestedResource, configuredResource: resource })) {
    throw new Error(`Its metadata is that of another server, ${resource}`);
  }
  const needed = sdk.computeScopeUnion(
    earlier?.authorizationServer === authorizationServer ? earlier.scope : undefined,
    asked.scope ?? found.resourceMetadata?.scopes_supported?.join(' '),
  );
  // OpenID providers give a refresh token only for this scope.
  const offline = needed && metadata?.scopes_supported?.includes('offline_access') ? 'offline_access' : undefined;
  return { authorizationServer, metadata, resource, scope: sdk.computeScopeUnion(needed, offline) };
}

/** A registration holds for one authorization server, one callback URL and the scope that it named. */
async function clientFor(
  terms: Terms,
  url: string,
  earlier: Grant | undefined,
  fetchFn: sdk.FetchLike,
): Promise<Grant['client']> {
  const { authorizationServer, metadata, scope } = terms;
  const kept = earlier?.authorizationServer === authorizationServer ? earlier.client : undefined;
  if (kept?.redirect_uris.includes(url) && !(kept.scope && sdk.isStrictScopeSuperset(scope, kept.scope))) return kept;
  const methods = metadata?.token_endpoint_auth_methods_supported ?? ['none'];
  const clientMetadata = {
    client_name: 'Prunewire',
    application_type: 'native',
    redirect_uris: [url],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: ['none', 'client_secret_basic', 'client_secret_post'].find((one) =>
      methods.includes(one),
    ),
  };
  return sdk.registerClient(authorizationServer, { metadata, clientMetadata, scope, fetchFn });
}

/** The browser's query; or nothing, if the user has finished a sign-in that another process began, and that will do. */
async function awaitUser(
  { grants, patienceMs }: SignIn,
  { visit }: Callback,
  { scope }: Terms,
  earlier: Grant | undefined,
): Promise<URLSearchParams | undefined> {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; ) {
    const query = await Promise.race([visit, sleep(POLL_MS, undefined, { ref: false })]);
    if (query) return query;
    const other = grants.read();
    const isNew = other?.tokens && other.signedInAt !== earlier?.signedInAt;
    if (isNew && !sdk.isStrictScopeSuperset(scope, other.scope)) return undefined;
  }
  throw new Error(`It was not finished in the browser within ${patienceMs / 1000} s.`);
}

function codeIn(query: URLSearchParams, { metadata }: Terms): { authorizationCode: string; iss: string | undefined } {
  const iss = query.get('iss') ?? undefined;
  // First, since not even the error of another issuer is to be shown: https://www.rfc-editor.org/rfc/rfc9207#section-2.4
  const issParameterSupported = metadata?.authorization_response_iss_parameter_supported === true;
  sdk.validateAuthorizationResponseIssuer({ iss, expectedIssuer: metadata?.issuer, issParameterSupported });
  const authorizationCode = query.get('code');
  if (authorizationCode && !query.has('error')) return { authorizationCode, iss };
  const words = [query.get('error') ?? 'no code came back', query.get('error_description')].filter(Boolean);
  throw new Error(`It was refused (${quoted(words.join(': '))}).`);
}

async function obtain(options: SignIn, callback: Callback, earlier: Grant | undefined): Promise<void> {
  const { server, grants, fetchFn } = options;
  const terms = await discover(options, earlier);
  const { authorizationServer, metadata, resource, scope } = terms;
  const client = await clientFor(terms, callback.url, earlier, fetchFn);
  const common = { metadata, clientInformation: client, resource };
  const { authorizationUrl, codeVerifier } = await sdk.startAuthorization(authorizationServer, {
    ...common,
    scope,
    redirectUrl: callback.url,
    state: callback.state,
  });
  checkScheme(authorizationUrl, server);
  options.checkPage(authorizationUrl);
  // If the authorization server has forgotten our registration, only the browser hears of it. So the next try registers anew.
  await grants.update(async (grant) => (grant?.tokens ? grant : undefined));
  options.open(authorizationUrl.href);
  const query = await awaitUser(options, callback, terms, earlier);
  if (!query) return;
  const exchange = { ...common, ...codeIn(query, terms), codeVerifier, redirectUri: callback.url, fetchFn };
  const tokens = await sdk.exchangeAuthorization(authorizationServer, exchange);
  await grants.update(async () => ({ ...terms, client, tokens, signedInAt: Date.now() }));
}

export type Outcome = { kind: 'signed-in' } | { kind: 'failed'; cause: string };

export async function signIn(options: SignIn): Promise<Outcome> {
  const earlier = options.grants.read();
  const port = Number(URL.parse(earlier?.client.redirect_uris[0] ?? '')?.port ?? 0);
  const callback = await openCallback(port, options.say);
  try {
    await obtain(options, callback, earlier);
    callback.close(`Prunewire is signed in to ${options.server.host}. You can close this page.`);
    return { kind: 'signed-in' };
  } catch (error) {
    const cause = causeOf(error);
    callback.close(`The sign-in to ${options.server.host} failed. ${cause}`);
    return { kind: 'failed', cause };
  }
}
