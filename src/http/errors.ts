const STATUSES = {
  'bad-request': 400,
  'bad-filter': 400,
  unauthorized: 401,
  'browser-refused': 403,
  'address-refused': 403,
  'not-found': 404,
  'method-not-allowed': 405,
  'proxy-unauthorized': 407,
  'pruned-write-back': 409,
  'original-expired': 410,
  'filter-too-costly': 422,
  /** Only ever logged, since no one is left to answer. */
  cancelled: 499,
  internal: 500,
  'upstream-dns': 502,
  'upstream-unreachable': 502,
  'upstream-tls': 502,
  'upstream-broken': 502,
  'upstream-proxy': 502,
  busy: 503,
  'store-unavailable': 503,
  'upstream-timeout': 504,
  loop: 508,
} as const;

export type ProblemCode = keyof typeof STATUSES;

/** A failure that we answer ourselves. The code is stable; the message says what happened and what to do. */
export class Problem extends Error {
  readonly code: ProblemCode;
  readonly status: number;
  /** Further members of the problem document. */
  readonly extensions: Record<string, unknown>;

  constructor(code: ProblemCode, message: string, extensions: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.status = STATUSES[code];
    this.extensions = extensions;
  }

  static clientLeft(): Problem {
    return new Problem('cancelled', 'The client left.');
  }

  static from(error: unknown): Problem {
    return error instanceof Problem ? error : new Problem('internal', `Prunewire failed: ${(error as Error).message}`);
  }
}

/** The user's files, flags or settings are at fault. The message is all that needs showing. */
export class UsageError extends Error {}

/** An argument of a call has the right type and still cannot be used. */
export class ArgumentError extends Error {
  constructor(argument: string, cause: string) {
    super(`${argument}: ${cause}`);
  }
}
