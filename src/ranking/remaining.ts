export interface Remaining {
  expected: number;
  /** A range meant to hold the true number nine times in ten. */
  low: number;
  high: number;
}

/** Before the verdicts say otherwise, the odds of relevance fall with about the square of the rank. */
const PRIOR = { slope: -2, slopePrecision: 1, levelPrecision: 0.01 };
const STEPS = 30;
const NINE_IN_TEN = 1.645;

const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Logistic regression on one variable by Newton's method, with the variance of any mix of its two coefficients. */
function fit(judged: { x: number; relevant: boolean }[]) {
  let [level, slope] = [0, 0];
  let covariance = { level: 0, both: 0, slope: 0 };
  for (let step = 0; step < STEPS; step++) {
    let [levelPull, slopePull] = [-PRIOR.levelPrecision * level, -PRIOR.slopePrecision * (slope - PRIOR.slope)];
    let [a, b, c] = [PRIOR.levelPrecision, 0, PRIOR.slopePrecision];
    for (const { x, relevant } of judged) {
      const chance = logistic(level + slope * x);
      const [miss, spread] = [Number(relevant) - chance, chance * (1 - chance)];
      [levelPull, slopePull] = [levelPull + miss, slopePull + miss * x];
      [a, b, c] = [a + spread, b + spread * x, c + spread * x * x];
    }
    const determinant = a * c - b * b;
    covariance = { level: c / determinant, both: -b / determinant, slope: a / determinant };
    const levelMove = covariance.level * levelPull + covariance.both * slopePull;
    const slopeMove = covariance.both * levelPull + covariance.slope * slopePull;
    const damping = Math.max(1, Math.abs(levelMove), Math.abs(slopeMove));
    [level, slope] = [level + levelMove / damping, slope + slopeMove / damping];
  }
  return {
    chance: (x: number): number => logistic(level + slope * x),
    variance: (ofLevel: number, ofSlope: number): number =>
      covariance.level * ofLevel ** 2 + 2 * covariance.both * ofLevel * ofSlope + covariance.slope * ofSlope ** 2,
  };
}

/**
 * Takes every record's verdict, or nothing for one not yet judged, the likeliest record first. It fits how relevance
 * thins out down the ranking, and adds up the chances of the unjudged. The order of judging does not enter.
 */
export function estimateRemaining(ranked: readonly (boolean | undefined)[]): Remaining {
  const found = ranked.filter(Boolean).length;
  const judgedCount = ranked.filter((verdict) => verdict !== undefined).length;
  // The first ranks are all about as good as each other, which adding the number found allows for.
  const records = ranked.map((relevant, at) => ({ x: Math.log((at + 1 + found) / judgedCount), relevant }));
  const curve = fit(records.flatMap(({ x, relevant }) => (relevant === undefined ? [] : { x, relevant })));
  const open = records
    .filter(({ relevant }) => relevant === undefined)
    .map(({ x }) => ({ x, chance: curve.chance(x) }));
  const expected = sum(open.map(({ chance }) => chance));
  const spreads = open.map(({ chance }) => chance * (1 - chance));
  const ofCurve = curve.variance(sum(spreads), sum(open.map(({ x }, at) => x * (spreads[at] ?? 0))));
  // The square root of a count has about the same spread whatever its size: a half by chance, and the curve's own.
  const reach = NINE_IN_TEN * Math.sqrt((1 + ofCurve / Math.max(expected, Number.EPSILON)) / 4);
  const root = Math.sqrt(expected);
  return {
    expected: Math.round(expected),
    low: Math.floor(Math.max(0, root - reach) ** 2),
    high: Math.min(open.length, Math.ceil((root + reach) ** 2)),
  };
}
