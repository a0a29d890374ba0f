// Tells a file from an API's answer. A model edits a file by quoting it, so only a budget may cut one.
import { type HeaderList, headerOf, isJsonType } from '../../http/headers.ts';
import { pathnameOf } from '../../http/target.ts';
import { handleInUrl } from '../../originals/handles.ts';
import { JSON_EXTENSION } from '../../prune/file-names.ts';
import type { Match } from '../../rules/rule-set.ts';
import { isViewer } from '../../text/logs/commands.ts';
import type { Reader, Source } from '../engine.ts';

/** Media types by which APIs serve a file as it is, such as `application/vnd.acme.raw+json`. */
const RAW_TYPE = /^application\/(octet-stream|vnd\.[\w.-]*\.raw\b)/i;

/** A word that ends as the name of a JSON file does, or is that of a settings file such as `.babelrc`. */
const FILE_NAME = new RegExp(
  String.raw`(?:\.(?:${JSON_EXTENSION}|(?<=\.(?:js|css)\.)map)|(?<!\w)\.\w+rc)(?![\w./-])`,
  'i',
);
/** The hosts and the paths at which forges, paste sites and buckets serve a file as it is. */
const RAW_URL = /^\w+:\/\/(?:raw|gist|(?:[\w.-]{1,63}\.)?s3(?:-[\w-]+)?)\.|\/raw(?:\/|$)|\/\.[\w.-]+$/i;
/** Some APIs end their routes in `.json`. */
const API_URL = /^\w+:\/\/api\.|\/api\//i;
/** Paths and parameters that ask for a stored file. */
const DOWNLOAD = /\/download(?:\/|$)|\/(?:files|attachments|artifacts|blobs)\/[^/]+\/contents?$/i;
const RAW_PARAMETER = /[?&](?:(?:raw|download|dl)(?:=(?:true|1|))?|(?:format|alt)=(?:raw|media))(?:&|$)/i;
/** Files of settings and templates may hold JSON under any of these names. */
const SETTINGS_NAME = /\.(?:ya?ml|conf|config|cfg|template|te?m?pl|j2|example|sample|dist|code-workspace)$/i;
const FILE_LABEL = /^(?:file(?: ?name| ?path)?:|<file\b)/im;
const WEB_ADDRESS = /https?:\/\/[^\s"'?#]*\S*/gi;
/** A longer argument is a document, and not a path or a command. */
const MAX_PATH_CHARS = 4096;
const MAX_ARGUMENT_DEPTH = 4;

/** Arguments whose value is a file; and those whose value is a file or a route of an API. */
const FILE_ARGUMENT = /^files?$|file_?(?:absolute_?)?(?:name|path)s?$/i;
const COMMAND_ARGUMENT = /^(?:cmd|command)$/i;
const PATH_ARGUMENT = /paths?$|^(?:uri|key|source|src|location)$/i;
/** Where files lie on a disk, and no API has its routes; or a name with an extension. */
const ON_DISK =
  /^(?:~|\.\.?|\/(?:app|etc|home|mnt|opt|root|srv|tmp|Users|usr|var|Volumes|workspace))\/|^file:|^[A-Za-z]:[\\/]|^[^:?]*\.[a-z]{1,5}$/;
/** A whole argument that is the name of a text file, or a URL of one that is no page. */
const TEXT_FILE = /^[^\s?]*\.(?:ya?ml|md|mdx|rst|txt|toml|py|[cm]?[jt]sx?|tpl|j2|vue|svelte)$|^[^\s:]*\.html?$/i;
/** A filter that ends at such a key prints the text that is there, which may be a file's. */
const PICKS_TEXT =
  /(?:contents?|body|text|source|raw|patch|string|policy|template|document)(?:"\]?)?\s*$|base64d|fromjson/i;
/** A cloud's settings keep files at these keys too. In an API's answer they hold its list. */
const PICKS_SETTING = /(?:\bvalue|\.data[.["]+[\w-]+)(?:"\]?)?\s*$/i;

/** Whether a test holds for any value among a call's arguments. An item of a list has the list's key. */
export function someArgument(
  input: unknown,
  test: (value: unknown, key: string) => boolean,
  key = '',
  depth = 0,
): boolean {
  if (typeof input !== 'object' || input === null) {
    return !(typeof input === 'string' && input.length > MAX_PATH_CHARS) && test(input, key);
  }
  return (
    depth < MAX_ARGUMENT_DEPTH &&
    Object.entries(input).some(([own, value]) => someArgument(value, test, Array.isArray(input) ? key : own, depth + 1))
  );
}

/** Whether a text holds the name of a JSON file, outside any URL. */
const holdsFileName = (text: string): boolean => FILE_NAME.test(text.replace(WEB_ADDRESS, ''));

/** Whether the words around a document present it as a file. */
export const presentsFile = (words: string): boolean => FILE_LABEL.test(words) || holdsFileName(words);

/** Whether a URL may be a file's, by the end of its path or by its query. Some APIs' URLs look so too. */
function mayBeFileUrl(url: string): boolean {
  const plain = url.slice(0, MAX_PATH_CHARS).replace(/%2e/gi, '.');
  const path = pathnameOf(plain);
  const [name, query] = [path.slice(path.lastIndexOf('/')), plain.slice(path.length)];
  return FILE_NAME.test(name + query) || SETTINGS_NAME.test(name) || DOWNLOAD.test(path) || RAW_PARAMETER.test(query);
}

/** Whether an argument names a file. rules.d/mcp-files.yaml knows the tools that read files by name. */
function namesFile(value: unknown, key: string): boolean {
  if (typeof value !== 'string' || value === '') return false;
  if (FILE_ARGUMENT.test(key) || (PATH_ARGUMENT.test(key) && ON_DISK.test(value))) return true;
  if (holdsFileName(value) || (COMMAND_ARGUMENT.test(key) && isViewer(value))) return true;
  const urls = value.match(WEB_ADDRESS) ?? [];
  return urls.some((url) => RAW_URL.test(pathnameOf(url)) || (mayBeFileUrl(url) && !API_URL.test(url)));
}

/** A doubt that is too slight to hold back JSON, which such a file would not be, but holds back any other text. */
export const mayNameFile = (input: unknown): boolean =>
  someArgument(input, (value, key) => namesFile(value, key) || /paths?$/i.test(key) || TEXT_FILE.test(String(value)));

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
  if (someArgument(input, namesFile) || (command !== undefined && isViewer(command))) return true;
  if (!target) return false;
  // A doubt counts only where no one has asked for the document to be cut.
  return RAW_URL.test(target.origin + pathnameOf(target.path)) || (unasked === true && mayBeFileUrl(target.path));
}

/** `matches` are the rules for the source's URL or tool, best first. */
export function isFile(source: Source, reader: Reader, matches: Match[]): boolean {
  const { file, target, requestHeaders = [], response, filters = [] } = source;
  if (file || RAW_TYPE.test(headerOf(requestHeaders, 'accept') ?? '')) return true;
  if (response && isServedAsFile(response.headers)) return true;
  const signs = target ? [PICKS_TEXT, FILE_NAME] : [PICKS_TEXT, FILE_NAME, PICKS_SETTING];
  if (filters.some((filter) => signs.some((sign) => sign.test(filter.slice(-MAX_PATH_CHARS))))) return true;
  // An original has been asked for whole.
  if (reader.unasked && target && handleInUrl(target.origin + target.path)) return true;
  const [best] = matches;
  return best ? best.by !== 'shape' && best.rule.definition.raw === true : looksLikeFile(source, reader);
}
