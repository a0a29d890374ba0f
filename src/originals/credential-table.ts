// How a credential is told from its name or from its looks, on any API. What only one API can tell is in rules.d/secrets.yaml.
// Names are matched as lower-case words joined by `_`, so that `apiKey`, `API_KEY` and `x-api-key` are alike.

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

/** Every name below holds one of these, so only they are searched for. */
export const STEM =
  /token|secret|pass|pwd|key|auth(?!or(?!i[sz]))|cred|cookie|sess|jwt|bearer|dsn|conn|code|mnemonic|otp|kube_?config|pin(?!g)|cv[cv]/gi;

/** Any text or number under such a name is a credential. */
const CREDENTIAL = anyOf(`
  [a-z]*tokens? [a-z]*secrets? [a-z]*passwords? passwd pass_?phrase passcode kube_?config credentials? creds jwt bearer mnemonic
  authori[sz]ation cookies? connection_?strings? (?:recovery|backup|auth|authorization|device)_?codes? [a-z]+_(?:pass|pwd)
  pin(?:_?code)?$ cv[cv]
  (?:api|app|application|access|account|admin|auth|client|consumer|encryption|integration|license|master|priv|tls|private|routing|secret|service|session|shared|signing|stream|subscription|write)_?keys?
`);

/** Such a name has other uses, so only a value that looks random counts. It must end the name. */
const AMBIGUOUS = anyOf('keys? key_(?:string|material|value) pass pwd auth session session_?id [a-z]*sessid dsn t?otp');

/** Before the word, these make it a paging cursor or a count. After it, they make it a fact about a credential. */
const CURSOR = anyOf(`
  page paging pagination next prev previous continuation continue cursor sync delta skip scroll resume marker start starting
  forward backward change idempotency request max total input output prompt completion
`);
const ABOUT = anyOf(`
  type types kind id ids arn name names ref refs url urls uri endpoint path file count length limit usage used at date time
  ttl lifetime expiry expires expiration age status state enabled required policy method methods mode format prefix hint
  last scanning scope scopes permissions version provider source
`);

/** A key of these kinds is public, or only identifies something. */
const IDENTIFYING = anyOf('public publishable cache object resource incident dedup partition row sort');

const CREDENTIAL_NAME = new RegExp(`(?:^|_)${CREDENTIAL}(?=_|$)(?!(?:_[a-z]+)*_${ABOUT}$)`);
const AMBIGUOUS_NAME = new RegExp(`(?:^|_)${AMBIGUOUS}$|secret_id$`);
const HARMLESS_NAME = new RegExp(`(?:^|_)${CURSOR}_?(?:[a-z]+_)?(?:tokens?|key)$|${IDENTIFYING}_key$`);
/** A token for any of these is no cursor, whatever stands before it. */
const GRANT = /access|refresh|session|auth|api|bot|secret/;

/** `ClientToken` makes a request idempotent, while `client_token` signs a client in. */
const HARMLESS_AS_WRITTEN = new Set(['ClientToken']);

export type NameKind = 'credential' | 'ambiguous' | 'harmless';

export function kindOfName(name: string): NameKind {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).join('_').toLowerCase();
  if (HARMLESS_AS_WRITTEN.has(name) || (HARMLESS_NAME.test(words) && !GRANT.test(words))) return 'harmless';
  if (CREDENTIAL_NAME.test(words)) return 'credential';
  return AMBIGUOUS_NAME.test(words) ? 'ambiguous' : 'harmless';
}

/** What stands in for a credential: a blank, a flag, a permission, a mask, a variable, a version or a time. */
export const PLACEHOLDER = new RegExp(
  `^${anyOf(String.raw`
    null none nil undefined ~ true false yes no on off enabled disabled read write string required optional inherit
    [*.-]* \W*(?:redacted|hidden|masked|filtered|sensitive)\W* (?:\w+\x20)?(?:<[^>]*>|\w*placeholder\w*|your[_-][\w-]*|\$[{(](?:.*[})].*)?|\{\{.*) \{ [\^~v]?\d+\.\d+\.\d+
    \d{4}-\d\d-\d\d[T\s].*
  `)}$`,
  'i',
);

/** A map under a credential's name that starts with one of these keys only describes it, unless it has a `value`. */
export const DESCRIBING_KEY = new RegExp(
  `^${anyOf(String.raw`secretName expirationSeconds audience defaultMode optional enabled status href description \$ref`)}$`,
);

/** Credentials that need no name. Each pattern is bounded, so that the search stays linear. */
export const SELF_EVIDENT = new RegExp(
  anyOf(String.raw`
    PRIVATE\x20KEY(?:\x20BLOCK)?----- PuTTY-User-Key-File AGE-SECRET-KEY-1 otpauth://
    ://[^\s/:@"'<>]{0,128}:(?![$*{<])[^\s/@"'<>]{1,256}@ ://\w{20,256}@ [?&](?:sig|(?:X-\w{1,8}-)?[Ss]ignature)=[\w%+/-]{16}
    [?&]app_?id=[\da-f]{32}\b
    /services/T[A-Z\d]{6,16}/B[A-Z\d]{6,16}/\w{16} /api/webhooks/\d{15,22}/[\w-]{30}
    \bBearer\x20(?=[\w.~+/-]{0,40}\d)[\w.~+/-]{12} eyJ(?<![\w-]eyJ)[\w-]{8,2000}\.eyJ
    \b(?:gh[pousr]_|github_pat_|[sr]k_(?:live|test)_|whsec_|shp(?:at|ca|pa|ss)_|do[opr]_v1_|lin_api_|sntry[su]_|gl(?:sa|c)_|sbp_|ntn_|gsk_)\w{16}
    \b(?:gl(?:pat|rt|dt|ptt|oas|cbt)-|xox[abeoprs]-|xapp-\d-|sk-(?:ant|proj|svcacct|admin|or)-|pypi-Ag|GOCSPX-|tskey-|ya29\.|hv[sbr]\.)[\w.-]{10}
    \b(?:sk-|npm_|hf_|dapi|pul-)[A-Za-z\d]{30} \b(?:AIza|ATATT|dckr_pat_)[\w-]{24} \b(?:AKIA|ASIA)[A-Z\d]{16}\b \bSG\.[\w-]{16,32}\.[\w-]{16}
  `),
);
