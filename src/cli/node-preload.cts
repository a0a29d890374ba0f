// Loaded through NODE_OPTIONS into every Node program that a user starts behind the proxy. Before NODE_USE_ENV_PROXY,
// Node's fetch ignores the proxy variables. It looks for its dispatcher under this symbol.
const DISPATCHER = Symbol.for('undici.globalDispatcher.1');

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
const runsUndici = major > 20 || (major === 20 && minor >= 19);
const native = process.allowedNodeEnvironmentFlags.has('--use-env-proxy') || 'bun' in process.versions;

if (runsUndici && !native && !(DISPATCHER in globalThis)) {
  // A stand-in, so that undici loads only in a program that fetches.
  let agent: Record<PropertyKey, unknown> | undefined;
  const get = (_: object, key: PropertyKey): unknown => {
    agent ??= new (require('undici').EnvHttpProxyAgent)() as Record<PropertyKey, unknown>;
    const member = agent[key];
    return typeof member === 'function' ? member.bind(agent) : member;
  };
  Object.defineProperty(globalThis, DISPATCHER, { value: new Proxy({}, { get }), writable: true, configurable: true });
}
