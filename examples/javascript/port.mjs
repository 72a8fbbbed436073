// All specified algorithms for Node 20, in exact arithmetic. It follows docs/protocol.md and docs/algorithms/.
//
//   deltaphi conform -- node examples/javascript/port.mjs

import { createInterface } from "node:readline";

import convexOptimisation from "./problems/convex-optimisation.mjs";
import coveringLp from "./problems/covering-lp.mjs";
import experts from "./problems/experts.mjs";
import flowTime from "./problems/flow-time.mjs";
import kServer from "./problems/k-server.mjs";
import listUpdate from "./problems/list-update.mjs";
import loadBalancing from "./problems/load-balancing.mjs";
import matching from "./problems/matching.mjs";
import paging from "./problems/paging.mjs";
import setCover from "./problems/set-cover.mjs";

// Each takes the start message, and returns an object with one method per event, or else with `unsuitable`.
const ALGORITHMS = {
  ...convexOptimisation,
  ...coveringLp,
  ...experts,
  ...flowTime,
  ...kServer,
  ...listUpdate,
  ...loadBalancing,
  ...matching,
  ...paging,
  ...setCover,
};

let player;

function answer(message) {
  if (message.event === "hello") return { protocol: 1, algorithms: Object.keys(ALGORITHMS) };
  if (message.event !== "start") return player[message.event](message);
  player = ALGORITHMS[message.algorithm](message);
  return { unsuitable: player.unsuitable };
}

/** JSON.parse would round a request of more than 15 digits, so that is read as a string. */
const read = (line) => JSON.parse(line.replace(/"request":(-?\d{16,})/, '"request":"$1"'));

createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify(answer(read(line))));
});
