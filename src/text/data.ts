// Recognises data by its looks, for when no command says what a text is.
import { anyOf, sampleOf, shareOf } from './patterns.ts';

/** A variable, a setting or a section's name. A log in logfmt has several pairs on a line. */
const SETTING = /^\s*(?:(?:export |declare -\w+ )?[\w.[\]/-]+ ?=(?!.* [\w.]+=)|\[[^\]]+\]\]?$)/;
const YAML_LINE = /^\s*(?:- |(?:[\w./-]+|"[^"]*"):(?: |$))/;
const YAML_PARENT = /^\s*(?:- )?[\w./-]+:$/;
const CODE_LINE = /[;{]$|^\s*[}\])][\s}\]),;]*$/;
const MARKUP_LINE = /^\s*<.*>$/;
/** Not a command with options, such as `cc -Wl,-z,now`. */
const CSV_ROW = /^(?![^,]* -[a-zA-Z])(?:"[^"]*"|[^,"]*)(?:,(?! )(?:"[^"]*"|[^,"]*)){2,}$|^[^;]*(?:;(?! )[^;]*){2,}$/;

/** With this share of its lines in diffs, a text is a series of patches and their messages. */
const PATCH_SHARE = 0.4;

/** Commits as git prints them, under whatever alias. */
const isHistoryText = (lines: string[]): boolean =>
  /^(?:\* +)?(?:commit [\da-f]{7,64}\b|(?=\d*[a-f])(?:[\da-f]{7,12}|[\da-f]{40})(?: |$))/.test(lines[0] ?? '');

/** True for commits, patches, settings, an environment, YAML, XML, CSV, and code or configuration with braces. */
export function isData(lines: string[]): boolean {
  if (patchLines(lines).length > lines.length * PATCH_SHARE) return true;
  if (isHistoryText(lines)) return true;
  const sample = sampleOf(lines).filter((line) => !/^\s*(?:# |#$|\/\/|; )/.test(line));
  const share = (pattern: RegExp): number => shareOf(sample, pattern);
  const yaml = share(YAML_LINE) > 0.75 && share(YAML_PARENT) > 0.02;
  const code = share(CODE_LINE) > 0.5 || share(anyOf([SETTING, CODE_LINE])) > 0.75;
  return yaml || code || share(MARKUP_LINE) > 0.75 || share(CSV_ROW) > 0.9;
}

const HUNK = /^@@+ -\d+(?:,(\d+))? (?:-\S+ )*\+\d+(?:,(\d+))? @@/;
const FILE_HEADER = /^(?:diff |index [\da-f]|--- |\+\+\+ |(?:new|deleted) file mode |(?:old|new) mode |rename )/;

/** The lines of the unified diffs in a text: each hunk, for as long as its header says, and the headers of files. */
export function patchLines(lines: string[]): number[] {
  const found: number[] = [];
  let [before, after] = [0, 0];
  lines.forEach((line, at) => {
    const hunk = HUNK.exec(line);
    if (hunk) {
      let from = at;
      while (from > (found.at(-1) ?? -1) + 1 && FILE_HEADER.test(lines[from - 1] ?? '')) from--;
      while (from <= at) found.push(from++);
      [before, after] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)];
    } else if (before + after > 0 && /^(?:[-+ \\]|$)/.test(line)) {
      found.push(at);
      if (!/^[+\\]/.test(line)) before--;
      if (!/^[-\\]/.test(line)) after--;
    } else {
      [before, after] = [0, 0];
    }
  });
  return found;
}
