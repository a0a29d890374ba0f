/** Why a document was left as it was. The codes are stable: they appear in `Prunewire-Status`, logs and metrics. */
export const REASONS = {
  'level-off': 'the level is off',
  client: 'the client is a program that may read any field',
  'package-manager': 'the client is a package manager',
  'no-pack': 'the host has no pack',
  'no-rule': 'no rule matches',
  method: 'the method is not GET, and no rule names it',
  status: 'the status is not 200',
  'content-type': 'the body is neither JSON nor JSON Lines',
  graphql: 'a GraphQL response holds only what was asked for',
  picked: 'the reader has picked its fields already',
  failed: 'the call failed',
  'raw-content': 'the body is a file or an attachment',
  'request-unread':
    'the request has a body that may name fields, and it is compressed, slow or larger than max-write-check',
  range: 'the request is for a range',
  'no-transform': 'Cache-Control says no-transform',
  signed: 'the body is signed',
  'not-http': 'the tunnel carries neither TLS nor HTTP',
  'tls-not-opened': 'the pack leaves its hosts alone on the wire, unless open-tls names it',
  'other-protocol': 'the client offers only protocols other than HTTP/1, as gRPC does',
  'client-certificate': 'the host demands a client certificate, which only the client can show',
  chained: 'the tunnel has been through another Prunewire',
  upgrade: 'the connection became a WebSocket',
  'unknown-coding': 'the body is in a coding that we cannot read',
  'invalid-coding': 'the body does not decode as its Content-Encoding says',
  'invalid-utf8': 'the input is not UTF-8',
  'invalid-json': 'the input is not valid JSON or JSON Lines',
  'too-deep': 'the input nests more than 100,000 levels deep',
  'too-large': 'the input is larger than max-body',
  'too-slow': 'the body took longer than buffer-timeout, or fell silent for buffer-idle',
  'too-costly': 'pruning it needed more than work-timeout, or more memory than a worker has',
  'internal-error': 'Prunewire failed while pruning it, which is a bug of ours',
  busy: 'the buffers of all requests together have reached max-buffered',
  'other-shape': 'the document is not of the shape that the rule was written for',
  'already-pruned': 'the document already has a marker',
  'nothing-to-cut': 'the rule finds nothing to cut',
  'no-marker-place': 'the document has no object for the marker, or its root is a map of data',
  'no-saving': 'the marker would cost more than the cuts save',
  'not-stored': 'the original could not be stored',
  'dry-run': 'this is a dry run',
} as const;

export type Reason = keyof typeof REASONS;

export const explainReason = (reason: Reason): string => REASONS[reason];

/** Pruning failed, rather than merely finding nothing to cut. */
export const isFailure = (reason: Reason): boolean =>
  ['invalid-utf8', 'invalid-json', 'too-deep', 'too-large', 'too-costly', 'internal-error'].includes(reason);
