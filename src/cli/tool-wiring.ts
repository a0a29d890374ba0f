import type { IncomingMessage, ServerResponse } from 'node:http';
import { HttpEndpoint } from '../mcp/http.ts';
import type { HandleMaker } from '../originals/handles.ts';
import type { Store } from '../originals/store.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { defineBuiltInTools } from '../tools/built-in.ts';
import type { Kit } from '../tools/kit.ts';
import type { Tool } from '../tools/tool.ts';
import { Toolbox } from '../tools/toolbox.ts';
import { isLoopback, type Reach } from '../upstream/guard.ts';
import type { Upstream } from '../upstream/upstream.ts';
import type { Settings } from './settings.ts';
import { VERSION } from './version.ts';

export interface ToolParts {
  settings: Settings;
  rules(): RuleSet | Promise<RuleSet>;
  store: Store;
  handleOf: HandleMaker;
  isSelf?: ((address: string, port: number) => boolean) | undefined;
}

/** The store and the rules are the caller's to close. Upstreams are opened on first use, as undici is slow to load. */
export function openKit({ settings, rules, store, handleOf, isSelf }: ToolParts): { kit: Kit; close(): Promise<void> } {
  const opened: Promise<Upstream>[] = [];
  const upstreamOf = (own: Settings, reach: Reach): (() => Promise<Upstream>) => {
    let upstream: Promise<Upstream> | undefined;
    return () => {
      if (!upstream) {
        upstream = import('./upstream-wiring.ts').then(({ openUpstream }) => openUpstream(own, { reach, isSelf }));
        opened.push(upstream);
      }
      return upstream;
    };
  };
  const { fetchTimeout: timeoutMs, fetchMaxBody: maxBody, maxBuffered } = settings;
  const limits = { timeoutMs, maxBody, maxBuffered: Math.max(maxBuffered, 3 * maxBody) };
  const direct: Settings = { ...settings, connectTo: [], upstreamProxy: 'none' };
  // Those who call a shared proxy are not on this machine, and may not reach its ports.
  const remoteCallers = isSelf !== undefined && settings.host !== undefined && !isLoopback(settings.host);
  const kit: Kit = {
    rules,
    store,
    handleOf,
    expandName: 'expand',
    budget: settings.toolBudget,
    workTimeout: settings.workTimeout,
    maxInput: settings.maxInput,
    localProxy: remoteCallers ? undefined : { limits, upstream: upstreamOf(direct, 'local') },
    fetch: {
      ...limits,
      upstream: upstreamOf(settings, settings.allowPrivate ? 'local' : 'public'),
      secret: (variable) => process.env[variable],
      userAgent: `prunewire/${VERSION}`,
      redirects: settings.fetchRedirects,
      perMinute: settings.fetchRate,
    },
  };
  const close = async (): Promise<void> => {
    await Promise.allSettled(opened.map(async (upstream) => (await upstream).close()));
  };
  return { kit, close };
}

export function builtInTools(parts: ToolParts): { tools: Tool[]; close(): Promise<void> } {
  const { kit, close } = openKit(parts);
  return { tools: defineBuiltInTools(kit), close };
}

export const toolboxOf = (tools: Tool[]): Toolbox => new Toolbox('prunewire', VERSION, tools);

/** The size of a message that holds a text of `max-input`, if JSON's escapes make that text `growth` times as long. */
export const messageLimit = ({ maxInput }: Settings, growth: number): number =>
  // No string can be longer than 512 MiB.
  Math.min(growth * maxInput + 2 ** 20, 500 * 2 ** 20);

/** Serves `/mcp` and `/mcp/introspect`, for a caller that has checked the token, Host and Origin. */
export function mcpRoute(parts: ToolParts): {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  close(): Promise<void>;
} {
  const { tools, close } = builtInTools(parts);
  const endpoint = new HttpEndpoint(toolboxOf(tools), messageLimit(parts.settings, 2));
  return {
    handle: endpoint.handle,
    async close(): Promise<void> {
      await endpoint.close();
      await close();
    },
  };
}
