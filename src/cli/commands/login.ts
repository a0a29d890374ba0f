import { forgetGrants } from '../../app/grants.ts';
import { openRemote, parseServerUrl } from '../../app/remote.ts';
import { askForChallenge, type SignInAsked, signInTo } from '../../app/sign-in.ts';
import { counted } from '../../report/summary.ts';
import { openUrl } from '../browser.ts';
import type { Invocation } from '../define.ts';
import { print, warn } from '../terminal.ts';

const REMEDY = "Try again, or give `mcp wrap` a token, as in --header 'Authorization: Bearer $TOKEN'.";

/** `wrap` has heard from the server already, and gives what it asked for as hidden flags. */
export async function login(invocation: Invocation<Partial<SignInAsked>>): Promise<number> {
  const { args, flags, env } = invocation;
  const way = openRemote(invocation, args[0] ?? '', []);
  const { host } = way.url;
  // A sign-in goes on although its reader has left.
  process.stdout.removeAllListeners('error').on('error', () => {});
  try {
    const { challenge, reach = 'public' } = flags;
    const asked = challenge === undefined ? await askForChallenge(way) : { challenge, reach };
    const outcome = await signInTo(invocation, way, asked, {
      say: print,
      open(link) {
        print(`To sign in to ${host}, open ${link}`);
        openUrl(link, env, () => print('The browser did not open. Open that URL yourself, or set BROWSER.'));
      },
    });
    if (outcome.kind === 'signed-in') print(`Signed in to ${host}.`);
    else warn(`The sign-in failed. ${outcome.cause} ${REMEDY}`);
    return outcome.kind === 'signed-in' ? 0 : 1;
  } finally {
    await way.close();
  }
}

export async function logout({ args: [typed], home }: Invocation): Promise<undefined> {
  const count = await forgetGrants(home, typed === undefined ? undefined : parseServerUrl(typed));
  if (count === 0 && typed)
    print('There is no sign-in to that URL. Write it as `mcp wrap` has it, or leave it out to forget all.');
  else print(`Forgot ${counted(count, 'sign-in')}.`);
}
