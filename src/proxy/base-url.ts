import { Rebase } from '../exchange/rebase.ts';
import { Problem } from '../http/errors.ts';
import { parseOrigin, type Target, targetAt } from '../http/target.ts';

export interface Rebased {
  target: Target;
  rebase: Rebase;
}

/** `/api.acme.test/v1` is https; `/http://localhost:3000/v1` names its scheme, with one slash or two. */
export function byBaseUrl(path: string, ownBase: string): Rebased {
  const [, prefix = '', scheme, authority = '', rest = ''] = /^(\/(?:(https?):\/\/?)?([^/?]*))(.*)$/is.exec(path) ?? [];
  if (!scheme && !/[.:]|^localhost$/i.test(authority)) {
    throw new Problem(
      'not-found',
      `Put the upstream's host first, as in ${ownBase}/api.acme.test/v1/orders. The dashboard is at /_prunewire/.`,
    );
  }
  const target = targetAt(parseOrigin(scheme?.toLowerCase() === 'http' ? 'http' : 'https', authority), rest);
  return { target, rebase: new Rebase(target, ownBase + prefix) };
}

export function byMount(path: string, ownBase: string, mount: Target): Rebased {
  const root = mount.path === '/' ? '' : mount.path;
  const target = targetAt(mount, root + path);
  return { target, rebase: new Rebase(target, ownBase, root) };
}
