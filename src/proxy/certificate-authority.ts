import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext, type SecureContext } from 'node:tls';
import { LRUCache } from 'lru-cache';
import { UsageError } from '../http/errors.ts';
import type { Pems } from './certificates.ts';

/** Each certificate in a PEM file, or the one in a DER file. */
const certificatesIn = (file: Buffer): X509Certificate[] =>
  (file.toString().match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [file]).map(
    (each) => new X509Certificate(each),
  );

/** Signs a certificate for each host whose TLS we open. The code that makes certificates loads on first use. */
export class CertificateAuthority {
  readonly certificate: string;
  readonly #key: string;
  /** The certificates that are sent after a leaf, to lead a client up to its root. */
  readonly #chain: string;
  readonly #contexts = new LRUCache<string, SecureContext>({
    max: 1000,
    ttl: 86_400_000,
    fetchMethod: async (host) => {
      const { issueLeaf } = await import('./certificates.ts');
      const { cert, key } = await issueLeaf({ cert: this.certificate, key: this.#key }, host);
      return createSecureContext({ cert: cert + this.#chain, key });
    },
  });

  private constructor({ cert, key }: Pems, chain = '') {
    this.certificate = cert;
    this.#key = key;
    this.#chain = chain;
  }

  /** A CA whose key never leaves memory. */
  static async ephemeral(): Promise<CertificateAuthority> {
    return new CertificateAuthority(await (await import('./certificates.ts')).createCa());
  }

  static fromFiles(certFile: string, keyFile: string, remedy: string): CertificateAuthority {
    try {
      const all = certificatesIn(readFileSync(certFile));
      const key = createPrivateKey(readFileSync(keyFile));
      const cert = all.find((each) => each.checkPrivateKey(key));
      if (!cert) throw new Error('the key does not belong to the certificate');
      if (!cert.ca) throw new Error('the certificate is not that of a CA');
      if (!['rsa', 'ec'].includes(key.asymmetricKeyType ?? '')) throw new Error('the key is neither RSA nor ECDSA');
      if (Date.parse(cert.validTo) < Date.now()) throw new Error(`it expired on ${cert.validTo}`);
      // A client has the root already.
      const chain = [...new Set([cert, ...all])].filter((each) => each.subject !== each.issuer).join('');
      return new CertificateAuthority(
        { cert: cert.toString(), key: key.export({ type: 'pkcs8', format: 'pem' }).toString() },
        chain,
      );
    } catch (error) {
      throw new UsageError(`Cannot use the CA in ${certFile}: ${(error as Error).message}. ${remedy}`);
    }
  }

  /** Its key, in PEM. It is known to every process that has this CA, and to no one else. */
  get secret(): string {
    return this.#key;
  }

  contextFor(host: string): Promise<SecureContext> {
    return this.#contexts.forceFetch(host);
  }
}
