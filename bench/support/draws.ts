/** The draws of NumPy's `default_rng(seed)`, so that Carrel starts from the very papers that the Python baselines do. */

const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;

function hasher(start, factor) {
  let constant = start;
  return (value) => {
    const salted = value ^ constant;
    constant = Math.imul(constant, factor);
    const product = Math.imul(salted, constant);
    return product ^ (product >>> 16);
  };
}

/** Two numbers of 128 bits. */
function spreadSeed(seed) {
  const hashIn = hasher(0x43b0d7e5, 0x931e8875);
  const pool = [seed, 0, 0, 0].map(hashIn);
  for (const from of pool.keys()) {
    for (const to of pool.keys().filter((other) => other !== from)) {
      const mixed = Math.imul(0xca01f9dd, pool[to]) - Math.imul(0x4973f715, hashIn(pool[from]));
      pool[to] = mixed ^ (mixed >>> 16);
    }
  }
  const hashOut = hasher(0x8b51f9dd, 0x58f38ded);
  const wide = () => {
    const [a, b, c, d] = pool.map((word) => BigInt(hashOut(word) >>> 0));
    return (b << 96n) | (a << 64n) | (d << 32n) | c;
  };
  return [wide(), wide()];
}

/** PCG64, half a number at a time. */
function* words(seed) {
  const [start, stream] = spreadSeed(seed);
  const increment = (stream << 1n) | 1n;
  const step = (state) => BigInt.asUintN(128, state * MULTIPLIER + increment);
  for (let state = step(step(increment + start)); ; state = step(state)) {
    const [folded, turn] = [BigInt.asUintN(64, (state >> 64n) ^ state), state >> 122n];
    const output = (folded >> turn) | (folded << (64n - turn));
    yield BigInt.asUintN(32, output);
    yield BigInt.asUintN(32, output >> 32n);
  }
}

export function draws(seed) {
  const source = words(seed);
  function below(limit) {
    if (limit === 1) return 0;
    const product = source.next().value * BigInt(limit);
    return Number(BigInt.asUintN(32, product)) < 2 ** 32 % limit ? below(limit) : Number(product >> 32n);
  }
  return {
    one: (items) => items[below(items.length)],
    /** The same items as NumPy's, in another order. */
    several(items, count) {
      const chosen = new Set();
      for (let last = items.length - count; last < items.length; last++) {
        const drawn = below(last + 1);
        chosen.add(chosen.has(drawn) ? last : drawn);
      }
      return [...chosen].map((at) => items[at]);
    },
  };
}
