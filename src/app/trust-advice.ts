// What to tell the user of a client that has rejected our certificate, given the setting that it reads, if that is known.

export type TrustAdvice = (setting: string | undefined) => string;

const OWN_ROOTS = "as curl's --cacert and Python's verify= do";
const BYPASS = 'add the host to NO_PROXY, or give the client a base URL of prunewire serve';

/** `bundle` is the file of roots that clients are given. */
export const adviceForServing =
  (bundle = 'a file of your roots and our ca.pem'): TrustAdvice =>
  (setting) => {
    const first =
      setting === 'WGETRC'
        ? `Put "ca_certificate = ${bundle}" in the file that WGETRC names.`
        : setting
          ? `Set ${setting} to ${bundle}.`
          : `Set the CA variable that it reads to ${bundle}: CURL_CA_BUNDLE, REQUESTS_CA_BUNDLE, NODE_EXTRA_CA_CERTS or, for most others, SSL_CERT_FILE.`;
    return `${first} If that is done already, the client names roots of its own, ${OWN_ROOTS}: ${BYPASS}.`;
  };

/** `run` has set every such variable, and to a file that goes when it ends. */
export const adviceForRun: TrustAdvice = () =>
  `It names roots of its own, ${OWN_ROOTS}, so it overrides those that run gave it. Before the next run, ${BYPASS}.`;
