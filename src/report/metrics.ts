import type { Entry } from './entry.ts';

/** Rules past this many share the label `other`. The other labels are fixed lists; hosts and paths are never labels. */
const MAX_RULES = 200;

export type Gauges = Record<string, { help: string; value: number }>;

/** Counts in plain maps, and loads the Prometheus client only when someone scrapes. */
export class Metrics {
  /** How many requests have ended. */
  total = 0;
  readonly #requests = new Map<string, { labels: Record<string, string>; count: number; ms: number }>();
  readonly #rules = new Map<string, { from: number; to: number }>();

  count({ way, outcome, reason = '', rule, from = 0, to = 0, ms }: Entry): void {
    this.total++;
    const key = way + outcome + reason;
    const requests = this.#requests.get(key) ?? { labels: { way, outcome, reason }, count: 0, ms: 0 };
    if (requests.count++ === 0) this.#requests.set(key, requests);
    requests.ms += ms;
    if (outcome !== 'pruned' || !rule) return;
    const label = this.#rules.has(rule) || this.#rules.size < MAX_RULES ? rule : 'other';
    const bytes = this.#rules.get(label) ?? { from: 0, to: 0 };
    this.#rules.set(label, bytes);
    bytes.from += from;
    bytes.to += to;
  }

  async render(gauges: Gauges): Promise<{ type: string; text: string }> {
    const { Counter, Gauge, Registry } = await import('prom-client');
    const registry = new Registry();
    const counter = (name: string, help: string, labelNames: string[]): InstanceType<typeof Counter> =>
      new Counter({ name: `prunewire_${name}_total`, help, labelNames, registers: [registry] });

    const requests = counter('requests', 'Requests, by what became of them.', ['way', 'outcome', 'reason']);
    const seconds = counter('request_seconds', 'Time spent on them, upstream included.', ['way', 'outcome', 'reason']);
    for (const { labels, count, ms } of this.#requests.values()) {
      requests.inc(labels, count);
      seconds.inc(labels, ms / 1000);
    }
    const originals = counter('original_bytes', 'Bytes of pruned responses, before pruning.', ['rule']);
    const pruned = counter('pruned_bytes', 'Bytes of pruned responses, after pruning.', ['rule']);
    for (const [rule, { from, to }] of this.#rules) {
      originals.inc({ rule }, from);
      pruned.inc({ rule }, to);
    }
    const { user, system } = process.cpuUsage();
    counter('cpu_seconds', 'CPU time of the process.', []).inc((user + system) / 1e6);
    for (const [name, { help, value }] of Object.entries(gauges)) {
      new Gauge({ name: `prunewire_${name}`, help, registers: [registry] }).set(value);
    }
    return { type: registry.contentType, text: await registry.metrics() };
  }
}
