// Knows a page by its looks. It imports nothing, since it runs on every text.

const PROLOGUE = /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->)[\s\S])*-->\s*)*/;
const PAGE = /^<(?:!doctype\s+html|html|head|body)[\s>]/i;
const FRAGMENT =
  /^<(?:div|p|article|main|section|nav|header|table|form|[uod]l|h[1-6]|title|meta|link|style|script|pre|span|a)[\s>]/i;
const ENDING = />$|<\/\w+>[^<\n]*(?:\n\d{3})?$/;
/** The source of a component opens as a fragment does, but its script is what it says. */
const COMPONENT = /^<script (?:setup|lang|context|module)\b|^<template>|^\s*export (?:default|let) |\{#(?:if|each) /m;
/** The headers of a response, as a client prints them before its body. */
const STATUS_LINE = /^(?:< | {2})?HTTP\/[\d.]+ \d{3}\b/m;
const OPENING_CHARS = 32_000;

/** Where the page in a text begins, after any headers, or -1 if it holds none. */
export function pageStart(text: string): number {
  const opening = text.slice(0, OPENING_CHARS);
  const firstTag = opening.search(/^\uFEFF?[ \t]*<[!?a-z]/im);
  if (firstTag < 0) return -1;
  const before = opening.slice(0, firstTag);
  const type = before.match(/content-type:.*/gi)?.at(-1) ?? 'html';
  if (before.trim() !== '' && !(STATUS_LINE.test(before) && /html/i.test(type))) return -1;
  const markup = opening.slice(firstTag).replace(PROLOGUE, '');
  // A fragment must end in a tag too, since Markdown often opens with one. A client may print a status after it.
  const fragment = FRAGMENT.test(markup) && ENDING.test(text.trimEnd().slice(-100)) && !COMPONENT.test(markup);
  return fragment || PAGE.test(markup) || /content-type: *text\/html/i.test(type) ? firstTag : -1;
}
