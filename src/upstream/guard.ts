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

/** The IPv4 address that an IPv6 one really leads to, if it carries one. */
function unwrap(text: string): ipaddr.IPv4 | ipaddr.IPv6 {
  const address = ipaddr.process(text.replace(/%.*/, ''));
  if (address.kind() === 'ipv4') return address;
  const bytes = address.toByteArray();
  if (address.range() === '6to4') return ipaddr.fromByteArray(bytes.slice(2, 6));
  const compatible = bytes.slice(0, 12).every((byte) => byte === 0) && bytes[12] !== 0;
  return compatible || ['rfc6052', 'rfc6145'].includes(address.range())
    ? ipaddr.fromByteArray(bytes.slice(12))
    : address;
}

/** What kind of address this is, if it is out of reach. */
export function refusalOf(text: string, reach: Reach): string | undefined {
  const address = unwrap(text);
  const range = address.range();
  if (range === 'linkLocal' || METADATA.has(address.toString())) return 'a link-local or cloud metadata address';
  return reach === 'public' && range !== 'unicast' ? 'not a public address' : undefined;
}

/** Whether a host name or address can only mean this machine. */
export function isLoopback(host: string): boolean {
  if (!ipaddr.isValid(host)) return host === 'localhost' || host.endsWith('.localhost');
  return ipaddr.process(host).range() === 'loopback';
}

/** What the clients of a listener may reach. Those on this machine could reach its networks without us; others could not. */
export const reachOfClients = (host = '127.0.0.1'): Reach => (isLoopback(host.toLowerCase()) ? 'local' : 'public');
