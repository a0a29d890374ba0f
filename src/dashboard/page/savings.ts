import type { Summary } from '../../report/summary.ts';
import type { Figures } from '../overview.ts';
import { Chart } from './chart.ts';
import { fact, html, update } from './dom.ts';
import { bytes, counted, number, percent, tokens } from './format.ts';

export const hasAny = ({ total }: Figures): boolean => total.responses + total.originalsFetched > 0;

const countedApart = ({ previewsCompleted, previewsFitted, inputsReduced }: Summary): number =>
  previewsCompleted + previewsFitted + inputsReduced;

/** What the headline does and does not say. */
function notesOn(total: Summary): (string | false)[] {
  const { tokensSaved, tokensBefore, tokensFetched, tokensCompleted, responses, previewsCompleted, estimated } = total;
  const fetched = tokensFetched > 0 && `${tokens(tokensFetched, estimated)} fetched back`;
  const gained = tokensSaved >= 0;
  const share = `${percent(tokensSaved, tokensBefore)} of ${tokens(tokensBefore, estimated)}`;
  return [
    responses === 0 && 'No response in this period',
    gained && tokensBefore > 0 && (fetched ? `${share}, net of ${fetched}` : share),
    !gained && `The reader got more than it would have without Prunewire${fetched ? `, with ${fetched}` : ''}.`,
    gained && total.upperBound && 'An upper bound: on the wire, a pipe or a cap may follow.',
    previewsCompleted > 0 &&
      `${counted(previewsCompleted, 'output')} of ${tokens(tokensCompleted, estimated)} tokens arrived complete instead of as a preview.`,
    total.previewsFitted > 0 && `${counted(total.previewsFitted, 'output')} arrived fitted to the agent's cap.`,
    total.inputsReduced > 0 && `${counted(total.inputsReduced, 'text')} came from the model itself.`,
    countedApart(total) > 0 && 'That is counted as neither a saving nor a loss.',
  ];
}

/** The headline figures and their chart: for what was saved, or for what dry runs would have saved. */
export class SavingsCard {
  readonly element: HTMLElement;
  readonly #dryRun: boolean;
  readonly #totals = html('div', { class: 'totals' });
  readonly #chart: Chart;

  constructor(dryRun: boolean) {
    this.#dryRun = dryRun;
    this.#chart = new Chart(dryRun ? 'Tokens it would have saved' : 'Tokens saved');
    const attributes = { id: dryRun ? 'would-have-saved' : 'saved', class: 'card savings', hidden: '' };
    this.element = html('section', attributes, this.#totals, this.#chart.element);
  }

  show(figures: Figures): void {
    const { total } = figures;
    const { tokensSaved, bytesSaved, responses, originalsFetched, previewsCompleted, estimated } = total;
    const dryRun = this.#dryRun;
    const [gain, loss] = dryRun ? ['Would have saved (dry run)', 'Would have lost (dry run)'] : ['Saved', 'Net loss'];
    this.element.classList.toggle('loss', tokensSaved < 0);
    update(
      this.#totals,
      html('h2', {}, tokensSaved < 0 ? loss : gain),
      html(
        'p',
        { class: 'headline' },
        html('strong', {}, tokens(Math.abs(tokensSaved), estimated)),
        estimated ? ' tokens, estimated' : ' tokens',
      ),
      ...notesOn(total).map((note) => note && html('p', { class: 'quiet' }, note)),
      html(
        'dl',
        {},
        fact(dryRun ? 'Responses, left unchanged' : 'Responses pruned', number(responses)),
        fact(
          bytesSaved < 0 ? 'Bytes lost' : dryRun ? 'Bytes it would have saved' : 'Bytes saved',
          bytes(Math.abs(bytesSaved)),
        ),
        !dryRun && fact('Originals fetched back', number(originalsFetched)),
        previewsCompleted > 0 && fact('Previews made complete', number(previewsCompleted)),
      ),
    );
    this.#chart.show(figures);
  }
}
