// Online set cover.

import { bits, ceilDivide, ONE, ratio, sum, ZERO } from "../numbers.mjs";

function setCover({ size, exact }) {
  const x = Array(size).fill(ZERO);
  const offset = ratio(1, size);
  let seen = 0;
  let rounding = false;
  return {
    element({ sets }) {
      seen += 1;
      const coverage = sum(sets.map((set) => x[set]));
      if (coverage.compare(ONE) >= 0) return {};
      const offsets = ratio(sets.length, size);
      const growth = ONE.plus(offsets).over(coverage.plus(offsets));
      let values = sets.map((set) => x[set].plus(offset).times(growth).minus(offset));
      rounding ||= !exact && values.some(({ bottom }) => bits(bottom) > 4096);
      if (rounding) {
        const grid = 1n << BigInt(128 + bits(size) + 2 * bits(seen));
        values = values.map(({ top, bottom }) => ratio(ceilDivide(top * grid, bottom), grid));
      }
      sets.forEach((set, place) => (x[set] = values[place]));
      return { raised: Object.fromEntries(sets.map((set) => [set, x[set]])), rounded: rounding };
    },
  };
}

export default { "set-cover": setCover };
