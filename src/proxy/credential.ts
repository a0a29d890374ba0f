import type { IncomingMessage } from 'node:http';
import { headerOf } from '../http/headers.ts';
import { LEVELS, type Level } from '../rules/packs.ts';

/** Reads a Bearer or Basic credential. Of Basic, the token is the password, or else the user name. */
export function readCredential(header: string | undefined): { user?: string; token: string } {
  const [, scheme = '', value = ''] = /^(bearer|basic) +(\S+)$/i.exec(header ?? '') ?? [];
  if (scheme.toLowerCase() !== 'basic') return { token: value };
  const [user = '', ...rest] = Buffer.from(value, 'base64').toString().split(':');
  return { user, token: rest.join(':') || user };
}

/** The level that a proxy's URL has as its user name, as in `http://lean:x@127.0.0.1:8787`. */
export function levelIn({ rawHeaders }: IncomingMessage): Level | undefined {
  const credential = headerOf(rawHeaders, 'proxy-authorization');
  const user = credential && readCredential(credential).user?.toLowerCase();
  return LEVELS.find((level) => level === user);
}
