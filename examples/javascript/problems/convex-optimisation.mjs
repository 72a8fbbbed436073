// Convex optimisation on a box. A decision is a point, and comes before the gradient.

import { greatest, HALF, least, ONE, parse, ratio, square, TWO, ZERO } from "../numbers.mjs";

/** A rule that starts in the middle and steps against `steps(gradient)`, in widths of the box. */
function descent(setting, steps) {
  const [low, high] = [setting.low, setting.high].map(parse);
  const clip = (x) => least([greatest([x, low]), high]);
  let point = Array(setting.dimension).fill(low.plus(high).times(HALF));
  return {
    decide: () => ({ decision: point }),
    reveal({ request }) {
      point = steps(request.map(parse)).map((step, i) => clip(point[i].minus(step.times(high.minus(low)))));
      return {};
    },
  };
}

function gradientDescent({ setting }) {
  let time = 0;
  let root = 0;
  return descent(setting, (gradient) => {
    time += 1;
    if (root * root < time) root += 1;
    return gradient.map((entry) => entry.over(parse(setting.slope).times(ratio(root))));
  });
}

/** The least m · 2^k, with m an integer from 8 to 16, whose square is at least a positive number. */
function shortRootAbove(number) {
  let unit = ONE;
  const reaches = (m) => square(unit.times(ratio(m))).compare(number) >= 0;
  while (reaches(8)) unit = unit.times(HALF);
  while (!reaches(16)) unit = unit.times(TWO);
  let m = 8;
  while (!reaches(m)) m += 1;
  return unit.times(ratio(m));
}

function adagrad({ setting }) {
  const squares = Array(setting.dimension).fill(ZERO);
  return descent(setting, (gradient) =>
    gradient.map((entry, i) => {
      if (entry.top === 0n) return ZERO;
      squares[i] = squares[i].plus(square(entry));
      return ratio(3, 4).times(entry).over(shortRootAbove(squares[i]));
    }),
  );
}

export default { "gradient-descent": gradientDescent, adagrad };
