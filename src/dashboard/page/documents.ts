import type { Line } from '../compare/comparison.ts';
import type { Page } from '../compare/worker.ts';
import { messageOf, read, readText } from './api.ts';
import { type Child, copyButton, html, notice, update } from './dom.ts';
import { downloadLink } from './download.ts';

/** Any deeper, and indentation would leave no room for the text. */
const MAX_INDENT = 12;
/** A browser takes seconds to lay out a long document, so it gets pieces, which wait until they are scrolled to. */
const LONG_TEXT = 1 << 20;
/** A piece of text ends with a line, if one ends in it. */
const PIECES = /.{1,16384}(?:\n|$)|.{1,16384}/gsu;
const PIECE_LINES = 250;

const pieces = (text: string): Child[] =>
  text.length <= LONG_TEXT
    ? [text]
    : (text.match(PIECES) ?? []).map((piece) => html('span', { class: 'piece' }, piece));

const piecesOfLines = (lines: Line[]): HTMLElement[] =>
  Array.from({ length: Math.ceil(lines.length / PIECE_LINES) }, (_, index) => {
    const some = lines.slice(index * PIECE_LINES, (index + 1) * PIECE_LINES);
    return html('div', { class: some.length === PIECE_LINES ? 'piece' : '' }, ...some.map(lineOf));
  });

/** A key or a link that the reader got in another form. It is not struck through, since nothing was lost. */
const rewritten = (old: Child, fresh: string): HTMLElement => html('mark', { title: `Received as ${fresh}` }, old);

function valueParts({ value, kept, keptEnd = 1, newValue }: Line): Child[] {
  if (newValue !== undefined) return [rewritten(value, newValue)];
  if (kept === undefined) return pieces(value);
  const cut = html('del', {}, ...pieces(value.slice(kept, -keptEnd)));
  return [...pieces(value.slice(0, kept)), cut, ...pieces(value.slice(-keptEnd))];
}

function lineOf(line: Line): HTMLElement {
  const { id, depth, key, comma, fate = 'kept', newKey } = line;
  const name = key !== undefined && html('span', { class: 'key' }, key);
  const parts = [...(name ? [newKey ? rewritten(name, newKey) : name, ': '] : []), ...valueParts(line), comma && ','];
  const attributes = {
    class: `line ${fate}`,
    'data-id': id ?? '',
    'data-indent': '  '.repeat(Math.min(depth, MAX_INDENT)),
  };
  return html('div', attributes, html(fate === 'cut' ? 'del' : 'span', {}, ...parts));
}

/** One of a request's two documents, with the ways to take it away. `name` is its route. */
function pane(route: string, name: string, title: string, extension: string, ...content: Child[]): HTMLElement {
  const what = title.toLowerCase();
  const download = downloadLink(`${route}/${name}`, `${name}.${extension}`, what, 'Download');
  const tools = [copyButton(what, () => readText(`${route}/${name}`)), download];
  return html('section', { class: `pane ${name}` }, html('header', {}, html('h3', {}, title), ...tools), ...content);
}

const textBox = (id: string, label: string, ...content: Child[]): HTMLElement =>
  html('div', { id, class: 'text', role: 'region', 'aria-label': label, tabindex: 0 }, ...content);

export interface Words {
  /** The heading over what the reader received. */
  received: string;
  /** Whether that is all that it received. */
  exactness: string;
  /** What a line through the text means. */
  legend: string;
}

/** What the reader received, beside the original with its cuts struck through. */
export class Documents {
  readonly element: HTMLElement;
  readonly #route: string;
  readonly #signal: AbortSignal;
  readonly #original = textBox('original', 'The original');
  readonly #pager = html('nav', { 'aria-label': 'Parts of the original' });
  readonly #hide = html('input', { type: 'checkbox' });
  #page = 0;

  constructor(route: string, signal: AbortSignal, words: Words, first: Page, received: string, aside?: string) {
    this.#route = route;
    this.#signal = signal;
    const extension = first.format === 'json' ? 'json' : 'txt';
    const folded = received.includes('"_folded":') && html('span', { class: 'folded' }, 'Dotted: folded, so said once');
    const changed = first.lines.some((line) => line.newKey ?? line.newValue) && html('mark', {}, 'Blue: rewritten');
    this.element = html(
      'div',
      { class: 'documents' },
      html('label', {}, this.#hide, 'Hide cut parts'),
      pane(
        route,
        'original',
        'The original',
        first.recast ? 'txt' : extension,
        html('p', { class: 'legend' }, words.legend, folded, changed),
        this.#pager,
        this.#original,
      ),
      pane(
        route,
        'received',
        words.received,
        extension,
        html('p', { class: 'legend' }, words.exactness),
        textBox('received', words.received, ...pieces(received)),
        aside && html('p', { class: 'legend aside' }, 'And beside it: ', html('code', {}, aside)),
      ),
    );
    this.#show(0, first);
  }

  /** Brings a line of the original into view. */
  async reveal(page: number, line: number): Promise<void> {
    this.#hide.checked = false;
    if (page !== this.#page) await this.#turnTo(page);
    this.#original.querySelector('.found')?.classList.remove('found');
    const found = this.#original.querySelector(`[data-id="${line}"]`);
    found?.classList.add('found');
    found?.scrollIntoView({ block: 'center' });
  }

  async #turnTo(number: number): Promise<void> {
    try {
      this.#show(number, await read<Page>(`${this.#route}/lines?page=${number}`, this.#signal));
      this.#original.focus({ preventScroll: true });
    } catch (error) {
      update(this.#original, notice(messageOf(error)));
    }
  }

  #show(number: number, { lines, pages }: Page): void {
    this.#page = number;
    this.#original.replaceChildren(...piecesOfLines(lines));
    this.#original.scrollTop = 0;
    if (pages === 1) return;
    const turn = (label: string, to: number): HTMLElement => {
      const button = html('button', { type: 'button' }, label);
      button.disabled = to === number || to < 0 || to >= pages;
      button.addEventListener('click', () => void this.#turnTo(to));
      return button;
    };
    const place = html('span', {}, `Part ${number + 1} of ${pages}`);
    this.#pager.replaceChildren(place, turn('Previous', number - 1), turn('Next', number + 1), turn('Last', pages - 1));
  }
}
