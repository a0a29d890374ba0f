const WORDS = `the a of to in is when after with and but not on for it this we should fails returns throws hangs request
  response cache build worker socket timeout config option parser upgrade release branch test runner memory thread
  queue retry header stream client server schema migration index query token session plugin bundle import export
  default empty missing invalid slow twice again only still never always expected actual behaviour version regression
  Windows macOS Linux container network startup shutdown warning error output input file folder path`.split(/\s+/);

export const word = (random) => random.pick(WORDS);

export function sentence(random) {
  const text = random.several(5, 14, () => word(random)).join(' ');
  return text[0].toUpperCase() + text.slice(1);
}

const paragraph = (random) => random.several(1, 4, () => `${sentence(random)}.`).join(' ');

/** Markdown with what makes real text costly to scan: escapes, quotes and characters beyond ASCII. */
export function report(random) {
  const frame = () => `    at ${word(random)} (src/${word(random)}.js:${random.between(1, 900)})`;
  const blocks = ['### What happened', ...random.several(1, 3, () => paragraph(random))];
  if (random.chance(0.5)) {
    blocks.push(['```', `Error: "${word(random)}" in C:\\work`, ...random.several(2, 6, frame), '```'].join('\r\n'));
  }
  if (random.chance(0.4)) blocks.push(random.several(2, 4, () => `- [x] ${sentence(random)}`).join('\r\n'));
  if (random.chance(0.2)) blocks.push('Thanks — it’s much appreciated 🙏');
  return blocks.join('\r\n\r\n');
}
