// Markdown is written with loose white space, which `tidy` settles as a browser would. What must stay is written as
// control characters until the end.

/** Ends a line, however many stand together. Two line feeds end a paragraph. */
export const LINE = '\r';
const SPACE = '\x01';
/** Keeps the white space on its two sides apart. */
export const NOTHING = '\x02';
/** In code, these stand around what is added or deleted. */
export const [ADDED, DELETED, CHANGE_END] = ['\x03', '\x04', '\x05'];
const MARKS = new RegExp(`[${SPACE}-${CHANGE_END}]`, 'g');

export const withoutMarks = (text: string): string => text.replace(MARKS, '');

export const paragraph = (text: string): string => `\n\n${text}\n\n`;

/** Keeps a text's spaces and blank lines from `tidy`. */
export const verbatim = (text: string): string =>
  text
    .replace(/\r\n?/g, '\n')
    .replaceAll(' ', SPACE)
    .replace(/\n(?=\n)/g, `\n${NOTHING}`);

export const tidy = (text: string): string =>
  text
    .trim()
    .replace(/[ \n\r]{2,}|\r/g, (run) =>
      run.indexOf('\n') < run.lastIndexOf('\n') ? '\n\n' : /[\n\r]/.test(run) ? '\n' : ' ',
    );

export const indent = (text: string, width: number): string => text.replace(/\n(?=.)/g, `\n${SPACE.repeat(width)}`);

export const finish = (text: string): string => tidy(text).replaceAll(SPACE, ' ').replaceAll(NOTHING, '');

/** Puts marks around a text, inside the white space at its ends. */
export function wrap(text: string, before: string, after = before): string {
  const core = text.trim();
  const start = text.length - text.trimStart().length;
  return core ? text.slice(0, start) + before + core + after + text.slice(start + core.length) : text;
}
