/** A stream of choices that is the same for the same seed. */
export function seededRandom(seed) {
  let state = seed;
  // A Weyl sequence through an integer hash.
  const fraction = () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
  const below = (bound) => Math.floor(fraction() * bound);
  return { below, chance: (odds) => fraction() < odds, pick: (choices) => choices[below(choices.length)] };
}
