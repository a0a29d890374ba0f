// Past its cap, opencode saves a command's output and shows its end. Its plugins' hooks chain, so one that redacts
// may have changed what is shown, and then the saved whole must not be used.

/** The last whole lines that fit or, if not even one does, the last bytes. */
function tailOf(text: string, maxBytes: number, maxLines: number): string {
  const bytes = Buffer.from(text.slice(-maxBytes - 1));
  if (bytes.length <= maxBytes) return text.split('\n').slice(-maxLines).join('\n');
  const lines = bytes.toString('utf8', bytes.length - maxBytes - 1).split('\n');
  if (lines.length > 1) return lines.slice(1).slice(-maxLines).join('\n');
  return bytes.toString('utf8', bytes.length - maxBytes).replace(/^\uFFFD+/, '');
}

/** Whether `shown` is what opencode itself makes of the output `whole`, which it saved in `file`. */
export function isAsOpencodeLeftIt(
  shown: string,
  whole: string,
  file: string,
  maxBytes: number,
  maxLines: number,
): boolean {
  const heading = `...output truncated...\n\nFull output saved to: ${file}\n\n`;
  if (!shown.startsWith(heading)) return false;
  const tail = shown.slice(heading.length);
  if (tail === (tailOf(whole, maxBytes, maxLines) || '(no output)')) return true;
  // It may have kept only the last chunks that it read. Those start anywhere, while a filter takes out whole lines.
  return tail !== '' && whole.endsWith(tail) && !whole.endsWith(`\n${tail}`);
}
