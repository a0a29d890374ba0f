import type { Listed } from '../traffic.ts';
import { byId, html, update } from './dom.ts';
import { when } from './format.ts';
import { badgeOf, causeOf, sizeOf, titleOf, whyUncounted } from './outcome.ts';

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

/** A pointer that moved over the list this lately is about to click, so no row may move under it. */
const AIMING_MS = 800;
/** The ways in that a row names, since no status or client does. */
const NAMED_WAYS = ['hook', 'wrap', 'tools'];

function fill(button: HTMLElement, request: Listed): void {
  const { status, way, time } = request;
  const [place, thing] = titleOf(request);
  const cause = [NAMED_WAYS.includes(way) ? way : status, causeOf(request), whyUncounted(request)]
    .filter(Boolean)
    .join(' · ');
  update(
    button,
    badgeOf(request),
    html('span', { class: 'target' }, html('span', { class: 'quiet' }, place), thing),
    html('span', { class: 'size' }, sizeOf(request)),
    html('time', {}, when(time)),
    html('span', { class: 'cause' }, cause),
  );
}

/** The latest requests. Rows come and go one by one, so the focus and the scrolled place stay where they are. */
export class RequestList {
  readonly #list = byId('requests');
  readonly #open: (id: string) => void;
  #rows = new Map<string, { row: HTMLElement; request: Listed }>();
  #aimedAt = -Infinity;

  constructor(open: (id: string) => void) {
    this.#open = open;
    const list = this.#list;
    list.addEventListener('pointermove', () => {
      this.#aimedAt = performance.now();
    });
    list.addEventListener('keydown', (event) => this.#move(event));
    list.addEventListener('focusin', ({ target }) => this.#makeTabStop(target));
    // The rows that a new filter brings are wanted at once, wherever the pointer is.
    byId('filter').addEventListener('input', () => {
      this.#aimedAt = -Infinity;
    });
  }

  /** `none` is what to say if there is no request. */
  show(requests: Listed[], none: string): void {
    if (this.#rows.size > 0 && performance.now() - this.#aimedAt < AIMING_MS) return;
    const list = this.#list;
    const anchor = this.#buttons.find(({ offsetTop }) => list.scrollTop > 0 && offsetTop >= list.scrollTop);
    const anchorTop = anchor?.offsetTop ?? 0;
    const before = this.#rows;
    this.#rows = new Map(
      requests.map((request) => [
        request.id,
        { row: before.get(request.id)?.row ?? this.#rowFor(request.id), request },
      ]),
    );
    for (const [id, { row }] of before) if (!this.#rows.has(id)) row.remove();
    let next = list.firstElementChild;
    for (const { row, request } of this.#rows.values()) {
      fill(row.firstElementChild as HTMLElement, request);
      if (row === next) next = row.nextElementSibling;
      else list.insertBefore(row, next);
    }
    const buttons = this.#buttons;
    this.#makeTabStop(buttons.find((button) => button === document.activeElement) ?? buttons[0]);
    update(byId('no-requests'), buttons.length === 0 && none);
    if (anchor?.isConnected) list.scrollTop += anchor.offsetTop - anchorTop;
  }

  get #buttons(): HTMLButtonElement[] {
    return [...this.#list.querySelectorAll<HTMLButtonElement>('button')];
  }

  #rowFor(id: string): HTMLElement {
    const button = html('button', { type: 'button', tabindex: -1, 'aria-haspopup': 'dialog' });
    button.addEventListener('click', () => this.#open(id));
    return html('li', {}, button);
  }

  /** The list is one stop for Tab, however long it is. */
  #makeTabStop(stop: EventTarget | null | undefined): void {
    for (const button of this.#buttons) button.tabIndex = button === stop ? 0 : -1;
  }

  #move(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const buttons = this.#buttons;
    const at = buttons.indexOf(event.target as HTMLButtonElement) + step;
    buttons[Math.max(0, Math.min(buttons.length - 1, at))]?.focus();
  }
}
