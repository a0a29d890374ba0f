import { HOST, SIZES } from '../bodies.js';
import { Filter } from '../support/filter.js';
import { issuesOf, issuesPath } from '../support/issues-api.js';
import { randomFrom } from '../support/random.js';

export const [SMALL, MEDIUM] = [SIZES['6KB'], SIZES['150KB']];
/** Past the size at which pruning moves to a worker thread, and more than the sockets' buffers take at first. */
export const LARGE = 3_000_000;

const filtered = new Map(
  ['safe', 'lean'].flatMap((level) => {
    const { apply } = new Filter('issues', level);
    return [SMALL, MEDIUM, LARGE].map((bytes) => [`${level} ${bytes}`, issuesOf(bytes).map(apply)]);
  }),
);

export class WrongAnswer extends Error {}

export function insist(holds, otherwise) {
  if (!holds) throw new WrongAnswer(otherwise);
}

/** One scenario's run. Its choices depend only on the seed and its serial, so that it can be played again alone. */
export class Scene {
  /** What was chosen, to describe a failure. */
  choices = {};

  constructor(stage, seed, serial) {
    this.stage = stage;
    this.serial = serial;
    this.random = randomFrom(Math.imul(seed, 0x2545f491) + serial);
  }

  choose(name, options) {
    this.choices[name] = this.random.pick(options);
    return this.choices[name];
  }

  /** Has the upstream answer this scene's request with `script`, and gives the headers that bring that about. */
  script(script) {
    this.stage.scripts.set(String(this.serial), script);
    // New connections now and then keep handshakes and tunnels in the mix.
    return { 'x-script': String(this.serial), ...(this.random.chance(0.05) && { connection: 'close' }) };
  }

  end() {
    this.stage.scripts.delete(String(this.serial));
  }

  list(bytes) {
    return { path: issuesPath(bytes, this.serial), original: issuesOf(bytes).body(this.serial) };
  }

  isPruned(body, { way, level, bytes }) {
    // By base URL, link fields are rewritten to stay on the proxy.
    const base = `"http://127.0.0.1:${this.stage.proxy.port}/${HOST}/`;
    const plain = way === 'base-url' ? Buffer.from(String(body).replaceAll(base, `"https://${HOST}/`)) : body;
    return filtered.get(`${level} ${bytes}`).isMarked(plain, this.serial);
  }
}
