/** A seeded source of choices (a Weyl sequence through Murmur3's finaliser), so that a run can be repeated. */
export function randomFrom(seed) {
  let state = seed;
  const fraction = () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
  const between = (least, most) => least + Math.floor(fraction() * (most - least + 1));
  const pick = (choices) => choices[between(0, choices.length - 1)];
  const several = (least, most, make) => Array.from({ length: between(least, most) }, make);
  return {
    between,
    pick,
    several,
    chance: (odds) => fraction() < odds,
    hex: (length) => several(length, length, () => between(0, 15).toString(16)).join(''),
  };
}
