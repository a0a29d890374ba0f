// Loaded through NODE_OPTIONS into every Node program that a user starts behind the proxy. Before NODE_USE_ENV_PROXY,
// Node's fetch ignores the proxy variables. It finds its dispatcher under this symbol, so undici loads only when a
// program first fetches.
const DISPATCHER = Symbol.for('undici.globalDispatcher.1');

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
const runsUndici = major > 20 || (major === 20 && minor >= 19);
const native = process.allowedNodeEnvironmentFlags.has('--use-env-proxy') || 'bun' in process.versions;

if (runsUndici && !native && !(DISPATCHER in globalThis)) {
  Object.defineProperty(globalThis, DISPATCHER, {
    configurable: true,
    get(): unknown {
      Reflect.deleteProperty(globalThis, DISPATCHER);
      require('undici');
      // Not from the package's index, which is only half loaded if it is the one asking.
      const EnvHttpProxyAgent = require('undici/lib/dispatcher/env-http-proxy-agent.js');
      Reflect.set(globalThis, DISPATCHER, new EnvHttpProxyAgent());
      return Reflect.get(globalThis, DISPATCHER);
    },
    set(value: unknown): void {
      Object.defineProperty(globalThis, DISPATCHER, { value, writable: true, configurable: true });
    },
  });
}
