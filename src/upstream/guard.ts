import { networkInterfaces } from 'node:os';
import ipaddr from 'ipaddr.js';

/** `local` is what a program on this machine could reach anyway, less metadata services. `public` is the internet. */
export type Reach = 'local' | 'public';

/** Metadata services outside the link-local ranges: AWS and Google over IPv6, Alibaba, Oracle and Azure. */
const METADATA = new Set([
  'fd00:ec2::254',
  'fd00:ec2::23',
  'fd20:ce::254',
  '100.100.100.200',
  '192.0.0.192',
  '168.63.129.16',
]);

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** The IPv4 address that an IPv6 one really leads to, if it carries one. */
function unwrap(address: Address): Address {
  if (address.kind() === 'ipv4') return address;
  const bytes = address.toByteArray();
  if (address.range() === '6to4') return ipaddr.fromByteArray(bytes.slice(2, 6));
  const compatible = bytes.slice(0, 12).every((byte) => byte === 0) && bytes[12] !== 0;
  return compatible || ['rfc6052', 'rfc6145'].includes(address.range())
    ? ipaddr.fromByteArray(bytes.slice(12))
    : address;
}

/** A prefix for translators inside one network, which may put the IPv4 address in any of these bytes (RFC 8215 §5). */
const LOCAL_TRANSLATION = ipaddr.parseCIDR('64:ff9b:1::/48');
/** The bytes of the IPv4 address under a prefix of 32, 40, 48, 56, 64 and 96 bits (RFC 6052 §2.2). */
const LAYOUTS = [
  [4, 5, 6, 7],
  [5, 6, 7, 9],
  [6, 7, 9, 10],
  [7, 9, 10, 11],
  [9, 10, 11, 12],
  [12, 13, 14, 15],
];

const isMetadata = (address: Address): boolean => address.range() === 'linkLocal' || METADATA.has(address.toString());

/** What kind of address this is, if it is out of reach. */
export function refusalOf(text: string, reach: Reach): string | undefined {
  const address = ipaddr.process(text.replace(/%.*/, ''));
  const translated = address.kind() === 'ipv6' && address.match(LOCAL_TRANSLATION);
  const bytes = address.toByteArray();
  const meanings = translated
    ? LAYOUTS.map((layout) => ipaddr.fromByteArray(layout.map((at) => bytes[at] as number)))
    : [unwrap(address)];
  if (meanings.some(isMetadata)) return 'a link-local or cloud metadata address';
  const isPublic = !translated && meanings[0]?.range() === 'unicast';
  return reach === 'public' && !isPublic ? 'not a public address' : undefined;
}

/** Whether a host name or address can only mean this machine. */
export function isLoopback(host: string): boolean {
  if (!ipaddr.isValid(host)) return host === 'localhost' || host.endsWith('.localhost');
  return ipaddr.process(host).range() === 'loopback';
}

/** Whether an address leads to this machine, by loopback or by any other of its interfaces. */
export function isThisMachine(text: string): boolean {
  const address = ipaddr.process(text.replace(/%.*/, ''));
  const own = Object.values(networkInterfaces()).flat();
  return (
    ['loopback', 'unspecified'].includes(address.range()) || own.some((each) => each?.address === address.toString())
  );
}

/** What the clients of a listener may reach. Those on this machine could reach its networks without us; others could not. */
export const reachOfClients = (host = '127.0.0.1'): Reach => (isLoopback(host.toLowerCase()) ? 'local' : 'public');
