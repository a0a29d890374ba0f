import { ownSecret } from '../../app/secret.ts';
import type { Invocation } from '../define.ts';
import { print } from '../terminal.ts';

export async function token({ settings, home }: Invocation): Promise<undefined> {
  print(settings.token ?? ownSecret(home));
}
