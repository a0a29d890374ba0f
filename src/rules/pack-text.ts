// Writes the YAML of the packs that we offer to a user.

/** JSON is YAML too. Only ASCII is left unescaped, so that no key can look like another. */
export const yamlText = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const packOf = (name: string, ...lines: string[]): string =>
  ['version: 1', `name: ${yamlText(name)}`, ...lines, ''].join('\n');

/** A file that adds paths to what a pack always keeps. */
export const packThatKeeps = (name: string, paths: string[]): string =>
  packOf(name, 'alwaysKeep:', ...new Set(paths.map((path) => `  - ${yamlText(path)}`)));
