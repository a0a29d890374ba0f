import { type Comparison, excerptOf, FindingList, type Findings, type Line, Pages } from './comparison.ts';

/** Compares text by its lines. A page becomes Markdown, so none of its lines is marked, and only words can be traced. */
export class TextComparison implements Comparison {
  readonly format = 'text';
  readonly pages: Pages;
  readonly #lines: string[];
  readonly #received: string;
  readonly #receivedLines: Set<string> | undefined;

  constructor(original: string, received: string, isPage: boolean) {
    this.#lines = original.split(/\r?\n/);
    this.#received = received.toLowerCase();
    this.#receivedLines = isPage ? undefined : new Set(['', ...received.split('\n').map((line) => line.trim())]);
    const offsets = [0];
    for (const line of this.#lines) offsets.push((offsets.at(-1) as number) + line.length);
    this.pages = new Pages(this.#lines.length, (line) => offsets[line] as number);
  }

  page(number: number): Line[] {
    return this.pages.linesOf(number).map((id) => {
      const value = this.#lines[id] as string;
      return { id, depth: 0, value, fate: this.#receivedLines?.has(value.trim()) === false ? 'cut' : undefined };
    });
  }

  find(needle: string): Findings {
    const list = new FindingList();
    const wordsKept = this.#received.includes(needle);
    for (const [line, text] of this.#lines.entries()) {
      if (!text.toLowerCase().includes(needle)) continue;
      const fate = (this.#receivedLines?.has(text.trim()) ?? wordsKept) ? 'kept' : 'cut';
      list.add(
        fate,
        () => ({ field: '', fate, byPaths: false, partly: false }),
        () => ({ path: `line ${line + 1}`, excerpt: excerptOf(text, needle), page: this.pages.pageOf(line), line }),
      );
    }
    return list.result;
  }
}
