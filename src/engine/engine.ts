// The terms that every way in shares with the engine. docs/request.md shows where each is used.
import type { HeaderList } from '../http/headers.ts';
import type { Target } from '../http/target.ts';
import type { Relink } from '../prune/links.ts';
import type { PlanSpec } from '../prune/plan.ts';
import type { Level } from '../rules/packs.ts';
import type { Budget } from '../text/budget.ts';
import type { Losses, Recovery } from './marker.ts';
import type { Reason } from './reasons.ts';

export type { Budget, Level };

export interface ResponseHead {
  status: number;
  headers: HeaderList;
}

/** What a way in knows of where a document came from. These are facts: the policy decides what follows from them. */
export interface Source {
  target?: Target | undefined;
  /** GET by default. */
  method?: string | undefined;
  requestHeaders?: HeaderList | undefined;
  /** JSON or a form, without its content coding. */
  requestBody?: Uint8Array | undefined;
  response?: ResponseHead | undefined;
  /** The name of the tool whose result it is, and that call's arguments. */
  tool?: string | undefined;
  input?: unknown;
  /** The name of that tool's server, which may say whose API it is. */
  server?: string | undefined;
  /** The command line that printed it, where the reader handed us both. */
  command?: string | undefined;
  /** The API client that printed it, such as `kubectl get`. */
  client?: string | undefined;
  /** What that client was asked to print, if not JSON. */
  prints?: 'yaml' | 'log' | undefined;
  /** The filters that the answer went through, in jq's language or the like. */
  filters?: string[] | undefined;
  /** The other calls whose answers the same command line printed. */
  mixedWith?: Source[] | undefined;
  /** Where a gateway may have put the real tool's answer in its own, as dotted keys, or `.`. Rules act only there. */
  envelope?: string[] | undefined;
  exitCode?: number | undefined;
  /** The tool said that the call failed. */
  failed?: boolean | undefined;
  /** It came as a file, as a resource that is embedded in an MCP result does. */
  file?: boolean | undefined;
  /** The reader has picked its fields already, with a jq filter or a rule of their own. */
  picked?: boolean | undefined;
}

/** Who will read a document, and what they ask for. */
export interface Reader {
  /**
   * A `client` reads an HTTP response, and may be a program: what the rules must leave alone reaches it whole.
   * A `caller` handed us the document itself, and is told if the budget cannot be met.
   * A `model` sits behind software that rejects large results, so its budget holds for every document at every level.
   */
  kind: 'client' | 'caller' | 'model';
  level: Level;
  budget?: Budget | undefined;
  /** No one asked for this very document to be cut: it is another tool's result, on its way to the model. */
  unasked?: boolean | undefined;
  /** Past the budget, the reader's agent saves the whole output to a file, and shows a preview of it. */
  savesOverflow?: boolean | undefined;
  /** The reader's own rules, which are tried before any pack's. */
  rules?: { name: string; spec: PlanSpec }[] | undefined;
  /** Paths whose keys are to be renamed, whichever rule acts. */
  rename?: Record<string, string> | undefined;
  /** The reader asked for filler to be removed from prose. */
  tighten?: boolean | undefined;
  /** How the marker leads to the original. */
  recovery?: Recovery | undefined;
  /** The reader is sure to see a marker that is delivered beside the document, as in a second MCP block. */
  markerAside?: boolean | undefined;
  /** For a base-URL client: how to rewrite the link fields of the pack that acts. */
  relink?: Relink | undefined;
}

export interface PrunedOutcome {
  kind: 'pruned';
  body: Buffer;
  /** The marker as a line of text, where the body has no place for it. */
  aside?: string | undefined;
  losses: Losses;
  /** The rule that acted or, for text, its format. */
  rule: string;
  level: Level;
  /** Names the stored original. */
  handle?: string | undefined;
  /** The rules alone did not bring it within the budget. */
  fitted?: boolean | undefined;
  /** There was a budget, and the document could not be made to fit it. */
  overBudget?: boolean | undefined;
}

export interface SkippedOutcome {
  kind: 'skipped';
  reason: Reason;
  /** The rule that suited the document, if one did. */
  rule?: string | undefined;
  overBudget?: boolean | undefined;
}

/** What became of a document. If it was skipped, the reader gets it as it was. */
export type Outcome = PrunedOutcome | SkippedOutcome;
