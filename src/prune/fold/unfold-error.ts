/** A folded document cannot be unfolded. The message says why. */
export class UnfoldError extends Error {
  override readonly name = 'UnfoldError';

  constructor(reason: string) {
    super(`The document cannot be unfolded: ${reason}.`);
  }
}

/** Shows a piece of the input in a message. */
export const quoted = (text: string): string => JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}...` : text);
