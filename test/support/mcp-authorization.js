// An MCP server that wants OAuth, and its authorization server, as one request handler.
import { createHash, randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { json } from './upstream.js';

/**
 * Any path that ends in /mcp is a server of its own. A method named `needs/SCOPE` needs that scope. `metadata`,
 * `resourceMetadata`, `callback` and `tokens` are merged into those answers. A handler in `routes` replaces a path's own.
 */
export function protectedServer(origin, issuer = origin) {
  const codes = new Map();
  const refreshTokens = new Map();
  const server = {
    accessTokens: new Map(),
    registrations: [],
    authorizations: [],
    tokenRequests: [],
    metadata: {},
    resourceMetadata: {},
    callback: {},
    tokens: {},
    routes: {},
    /** Where the browser is sent once the user has agreed. */
    agree(url) {
      const asked = Object.fromEntries(new URL(url).searchParams);
      server.authorizations.push(asked);
      const code = randomUUID();
      codes.set(code, asked);
      return `${asked.redirect_uri}?${new URLSearchParams({ code, state: asked.state, iss: issuer, ...server.callback })}`;
    },
    async handle(request, response) {
      const { pathname } = new URL(request.url, origin);
      const answer = (body, status, headers) => json(body, headers, status)(request, response);
      if (server.routes[pathname]) return server.routes[pathname](request, response);
      const body = await text(request);
      if (pathname.startsWith('/about/')) {
        return answer({
          resource: origin + pathname.slice(6),
          authorization_servers: [issuer],
          ...server.resourceMetadata,
        });
      }
      if (pathname === '/.well-known/oauth-authorization-server') return answer(metadata());
      if (pathname === '/authorize')
        return response.writeHead(302, { Location: server.agree(origin + request.url) }).end();
      if (pathname === '/token') return answer(...exchange(Object.fromEntries(new URLSearchParams(body))));
      if (pathname === '/register') {
        return answer({ ...JSON.parse(body), client_id: `c${server.registrations.push(JSON.parse(body))}` }, 201);
      }
      if (!/\/mcp\/?$/.test(pathname)) return answer({}, 404);
      answer(...serve(request, pathname.replace(/\/$/, ''), JSON.parse(body || '{}')));
    },
  };

  const metadata = () => ({
    issuer,
    authorization_endpoint: `${issuer}/authorize`,
    token_endpoint: `${issuer}/token`,
    registration_endpoint: `${issuer}/register`,
    response_types_supported: ['code'],
    code_challenge_methods_supported: ['S256'],
    ...server.metadata,
  });

  function exchange(form) {
    server.tokenRequests.push(form);
    const [book, key] = form.code ? [codes, form.code] : [refreshTokens, form.refresh_token];
    const asked = book.get(key);
    book.delete(key);
    const proven =
      !form.code || createHash('sha256').update(form.code_verifier).digest('base64url') === asked?.code_challenge;
    if (!asked || !proven || form.resource !== asked.resource) return [{ error: 'invalid_grant' }, 400];
    const tokens = { access_token: `secret-${randomUUID()}`, refresh_token: `secret-${randomUUID()}` };
    server.accessTokens.set(tokens.access_token, asked);
    refreshTokens.set(tokens.refresh_token, asked);
    return [{ ...tokens, token_type: 'Bearer', ...server.tokens }];
  }

  function serve({ headers, method: verb }, path, { id, method = '' }) {
    const granted = server.accessTokens.get(headers.authorization?.slice('Bearer '.length));
    const challenge = (more) => ({ 'WWW-Authenticate': `Bearer resource_metadata="${origin}/about${path}", ${more}` });
    if (granted?.resource !== origin + path) return [{}, 401, challenge('scope="read"')];
    const [, scope] = method.split('needs/');
    if (scope && (scope === 'the-impossible' || !granted.scope.split(' ').includes(scope))) {
      return [{}, 403, challenge(`error="insufficient_scope", scope="${scope}"`)];
    }
    if (verb !== 'POST' || id === undefined) return ['', verb === 'POST' ? 202 : 405];
    return [{ jsonrpc: '2.0', id, result: method === 'initialize' ? { protocolVersion: '2025-11-25' } : {} }];
  }

  return server;
}
