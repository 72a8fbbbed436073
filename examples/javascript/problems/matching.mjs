// Bipartite matching. A decision is the amount for each offline vertex.

import { greatest, least, ONE, ratio, ZERO } from "../numbers.mjs";

function greedyMatching({ setting }) {
  const free = Array(setting.offline).fill(true);
  return {
    request({ request: neighbours }) {
      const partner = neighbours.find((vertex) => free[vertex]);
      if (partner !== undefined) free[partner] = false;
      return { decision: free.map((_, vertex) => (vertex === partner ? ONE : ZERO)) };
    },
  };
}

/** How high one unit of water stands on these levels, if it may not pass 1. */
function waterHeight(levels) {
  let volume = ONE;
  let height = ONE;
  for (const [lower, level] of levels.toSorted((a, b) => a.compare(b)).entries()) {
    volume = volume.plus(level);
    height = least([height, volume.over(ratio(lower + 1))]);
  }
  return height;
}

function waterFilling({ setting }) {
  const levels = Array(setting.offline).fill(ZERO);
  return {
    request({ request: neighbours }) {
      const height = waterHeight(neighbours.map((vertex) => levels[vertex]));
      const amounts = levels.map(() => ZERO);
      for (const vertex of neighbours) {
        amounts[vertex] = greatest([ZERO, height.minus(levels[vertex])]);
        levels[vertex] = levels[vertex].plus(amounts[vertex]);
      }
      return { decision: amounts };
    },
  };
}

export default { "greedy-matching": greedyMatching, "water-filling": waterFilling };
