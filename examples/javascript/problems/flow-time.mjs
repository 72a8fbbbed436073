// Flow time.

import { parse, ratio, ZERO } from "../numbers.mjs";

function srpt() {
  // Sorted from the most remaining work to the least, so the last job runs.
  const active = [];
  let now = ZERO;
  const before = (a, b) => (a.remaining.compare(b.remaining) || a.job - b.job) < 0;

  function step(time, change) {
    const running = active.at(-1);
    if (running) running.remaining = running.remaining.minus(parse(time).minus(now));
    now = parse(time);
    change();
    const shares = {};
    if (running) shares[running.job] = "0";
    if (active.length) shares[active.at(-1).job] = "1";
    return { shares };
  }

  function insert(entry) {
    let [low, high] = [0, active.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (before(entry, active[middle])) low = middle + 1;
      else high = middle;
    }
    active.splice(low, 0, entry);
  }

  return {
    arrival: ({ time, job, size }) => step(time, () => insert({ job, remaining: parse(size) })),
    completion: ({ time }) => step(time, () => active.pop()),
  };
}

function roundRobin() {
  let active = 0;
  const scale = () => (active ? ratio(1, active) : undefined);
  return {
    arrival({ job }) {
      active += 1;
      return { shares: { [job]: "1" }, scale: scale() };
    },
    completion() {
      active -= 1;
      return { scale: scale() };
    },
  };
}

export default { srpt, "round-robin": roundRobin };
