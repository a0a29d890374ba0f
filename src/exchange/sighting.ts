// What the dashboard is told of an exchange, so that it can later ask the policy what would have changed its fate.
import { once } from 'node:events';
import type { ResponseHead } from '../engine/engine.ts';
import { exemptionByResponse } from '../engine/policy/exemptions.ts';
import type { RequestHead } from '../engine/policy/request.ts';
import { codingOf, decoderOf } from '../http/codings.ts';
import { headerOf } from '../http/headers.ts';
import type { Sighting } from '../report/reporter.ts';

export function sightingOf({ target, headers, level }: RequestHead): Sighting {
  const asked = headerOf(headers, 'prunewire-level')?.toLowerCase();
  const userAgent = headerOf(headers, 'user-agent');
  return { target, userAgent, level: asked || level, levelAsked: Boolean(asked), json: undefined };
}

export function noteResponse(seen: Sighting, head: ResponseHead): void {
  seen.exemption = exemptionByResponse(head, { kind: 'client', level: 'safe' }, true);
  seen.json = seen.exemption === undefined;
}

/** Measures a compressed body as it passes. */
export interface Gauge {
  take(chunk: Buffer): void;
  /** The size once decoded, if that can be told. */
  size(): Promise<number | undefined>;
}

/** Only so much is decoded, and the size of the rest is scaled from it. */
const GAUGED = { coded: 128 << 10, decoded: 8 << 20 };

export function gaugeFor({ headers }: ResponseHead): Gauge | undefined {
  const coding = codingOf(headerOf(headers, 'content-encoding'));
  if (!coding || coding === 'identity') return undefined;
  const start: Buffer[] = [];
  let coded = 0;
  return {
    take(chunk): void {
      if (coded < GAUGED.coded) start.push(chunk);
      coded += chunk.length;
    },
    async size(): Promise<number | undefined> {
      const decoder = decoderOf(coding);
      if (!decoder) return undefined;
      let decoded = 0;
      decoder.on('data', ({ length }: Buffer) => {
        decoded += length;
        if (decoded > GAUGED.decoded) decoder.destroy();
      });
      const sample = Buffer.concat(start);
      // A start that lacks its end is an error to the decoder, after it has given all that it can.
      await once(decoder.end(sample), 'close').catch(() => {});
      return decoded > 0 ? Math.round((decoded * coded) / sample.length) : undefined;
    },
  };
}
