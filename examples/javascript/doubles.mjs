// Three algorithms in doubles, to show what --tolerance does and does not excuse.
//
//   deltaphi conform --tolerance 1e-9 -- node examples/javascript/doubles.mjs

import { createInterface } from "node:readline";

const number = (text) => text.split("/").map(Number).reduce((top, bottom) => top / bottom);

function roundRobin() {
  const active = new Set();
  const divide = () => ({ shares: Object.fromEntries([...active].map((job) => [job, 1 / active.size])) });
  return {
    arrival({ job }) {
      active.add(job);
      return divide();
    },
    completion({ job }) {
      active.delete(job);
      return divide();
    },
  };
}

function setCover({ size }) {
  const x = Array(size).fill(0);
  return {
    element({ sets }) {
      const coverage = sets.reduce((sum, set) => sum + x[set], 0);
      const growth = Math.max(1, (1 + sets.length / size) / (coverage + sets.length / size));
      for (const set of sets) x[set] = (x[set] + 1 / size) * growth - 1 / size;
      return { raised: Object.fromEntries(sets.map((set) => [set, x[set]])) };
    },
  };
}

function weightedMajority({ size, options }) {
  let weights = Array(size).fill(1);
  let last;
  const side = (vote) => weights.reduce((sum, weight, i) => (last[i] === vote ? sum + weight : sum), 0);
  return {
    advice({ predictions }) {
      last = predictions;
      return { vote: side(1) >= side(0) ? 1 : 0 };
    },
    outcome({ outcome }) {
      const factor = 1 - number(options.epsilon);
      weights = weights.map((weight, i) => (last[i] === outcome ? weight : weight * factor));
      return {};
    },
  };
}

const ALGORITHMS = { "round-robin": roundRobin, "set-cover": setCover, "weighted-majority": weightedMajority };
let player;

function answer(message) {
  if (message.event === "hello") return { protocol: 1, algorithms: Object.keys(ALGORITHMS) };
  if (message.event !== "start") return player[message.event](message);
  player = ALGORITHMS[message.algorithm](message);
  return {};
}

createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify(answer(JSON.parse(line))));
});
