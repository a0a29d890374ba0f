// Tells a file from an API's answer. A model edits a file by quoting it, so only a budget may cut one.
import { type HeaderList, headerOf, isJsonType } from '../../http/headers.ts';
import { pathnameOf } from '../../http/target.ts';
import { handleInUrl } from '../../originals/handles.ts';
import type { Match } from '../../rules/rule-set.ts';
import { isViewer } from '../../text/logs/commands.ts';
import type { Reader, Source } from '../engine.ts';

/** Media types by which APIs serve a file as it is, such as `application/vnd.acme.raw+json`. */
const RAW_TYPE = /^application\/(octet-stream|vnd\.[\w.-]*\.raw\b)/i;

/** A word that ends as the name of a JSON file does, or is that of a settings file such as `.babelrc`. */
const FILE_NAME =
  /(?:\.(?:\w*json[cl5]?|ipynb|har|sarif|tfstate|webmanifest|avsc|gltf|lock|(?<=\.(?:js|css)\.)map)|(?<!\w)\.\w+rc)(?![\w./-])/i;
/** The hosts and the paths at which forges and paste sites serve a file as it is. */
const RAW_URL = /^\w+:\/\/(?:raw|gist)\.|\/raw(?:\/|$)|\/\.[\w.-]+$/i;
const WEB_ADDRESS = /https?:\/\/[^\s"'?#]*\S*/gi;
/** A longer argument is a document, and not a path or a command. */
const MAX_PATH_CHARS = 4096;
const MAX_ARGUMENT_DEPTH = 4;

/** Whether a call's arguments name a file. rules.d/mcp-files.yaml knows the tools that read files by name. */
function namesFile(input: unknown, depth = 0): boolean {
  if (typeof input === 'string') {
    if (input.length > MAX_PATH_CHARS) return false;
    const urls = input.match(WEB_ADDRESS) ?? [];
    return FILE_NAME.test(input.replace(WEB_ADDRESS, '')) || urls.some((url) => RAW_URL.test(pathnameOf(url)));
  }
  if (typeof input !== 'object' || input === null || depth === MAX_ARGUMENT_DEPTH) return false;
  return Object.values(input).some((value) => namesFile(value, depth + 1));
}

/** Whether a response's headers call it a file. A page that is shown `inline` may have a name too, and JSON does not. */
export function isServedAsFile(headers: HeaderList): boolean {
  const type = headerOf(headers, 'content-type') ?? '';
  const disposition = headerOf(headers, 'content-disposition');
  if (RAW_TYPE.test(type)) return true;
  if (disposition === undefined) return false;
  return /^\s*attachment/i.test(disposition) || (/filename/i.test(disposition) && isJsonType(type));
}

/** What speaks for a file where no rule knows the source. On the wire the media type tells, and a caller knows. */
function looksLikeFile({ target, input, command }: Source, { kind, unasked }: Reader): boolean {
  if (kind !== 'model') return false;
  if (namesFile(input) || (command !== undefined && isViewer(command))) return true;
  if (!target) return false;
  const path = pathnameOf(target.path);
  // Some APIs' paths end in .json too, so that counts only where no one has asked for the document to be cut.
  return RAW_URL.test(target.origin + path) || (unasked === true && FILE_NAME.test(path.slice(path.lastIndexOf('/'))));
}

/** `matches` are the rules for the source's URL or tool, best first. */
export function isFile(source: Source, reader: Reader, matches: Match[]): boolean {
  const { file, target, requestHeaders = [], response } = source;
  if (file || RAW_TYPE.test(headerOf(requestHeaders, 'accept') ?? '')) return true;
  if (response && isServedAsFile(response.headers)) return true;
  // An original has been asked for whole.
  if (reader.unasked && target && handleInUrl(target.origin + target.path)) return true;
  const [best] = matches;
  return best ? best.by !== 'shape' && best.rule.definition.raw === true : looksLikeFile(source, reader);
}
