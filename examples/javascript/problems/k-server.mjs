// k servers. A decision is their positions afterwards, in ascending order.

import { greatest, least, parse, ratio } from "../numbers.mjs";

const startingPositions = ({ servers }) => Array.from({ length: servers }, (_, point) => ratio(point));

function doubleCoverage({ setting }) {
  if (setting.metric) return { unsuitable: "double coverage needs a line" };
  const positions = startingPositions(setting);
  return {
    request({ request }) {
      const point = parse(request);
      const right = positions.findIndex((position) => position.compare(point) >= 0);
      if (right === 0) positions[0] = point;
      else if (right === -1) positions[positions.length - 1] = point;
      else {
        const way = least([point.minus(positions[right - 1]), positions[right].minus(point)]);
        positions[right - 1] = positions[right - 1].plus(way);
        positions[right] = positions[right].minus(way);
      }
      return { decision: positions };
    },
  };
}

function nearestServer({ setting }) {
  const { metric } = setting;
  const distance = (a, b) => (metric ? parse(metric[a.top][b.top]) : greatest([a.minus(b), b.minus(a)]));
  const positions = startingPositions(setting);
  return {
    request({ request }) {
      const point = parse(request);
      const distances = positions.map((position) => distance(position, point));
      const shortest = least(distances);
      positions[distances.findIndex((length) => length.compare(shortest) === 0)] = point;
      positions.sort((a, b) => a.compare(b));
      return { decision: positions };
    },
  };
}

export default { "double-coverage": doubleCoverage, "nearest-server": nearestServer };
