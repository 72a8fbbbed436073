// All eleven algorithms for Node 20, in exact arithmetic. It follows docs/protocol.md and docs/algorithms/.
//
//   deltaphi conform -- node examples/javascript/port.mjs

import { createInterface } from "node:readline";

// Integers and rationals

const bits = (n) => n.toString(2).length;
const ceilDivide = (a, b) => (a + b - 1n) / b;
const total = (integers) => integers.reduce((a, b) => a + b, 0n);
const smallest = (integers) => integers.reduce((a, b) => (b < a ? b : a));
const largest = (integers) => integers.reduce((a, b) => (b > a ? b : a));

function gcd(a, b) {
  while (b) [a, b] = [b, a % b];
  return a < 0n ? -a : a;
}

class Rational {
  constructor(top, bottom) {
    const shared = gcd(top, bottom);
    this.top = top / shared;
    this.bottom = bottom / shared;
  }
  plus(other) {
    return new Rational(this.top * other.bottom + other.top * this.bottom, this.bottom * other.bottom);
  }
  minus(other) {
    return new Rational(this.top * other.bottom - other.top * this.bottom, this.bottom * other.bottom);
  }
  times(other) {
    return new Rational(this.top * other.top, this.bottom * other.bottom);
  }
  over(positive) {
    return new Rational(this.top * positive.bottom, this.bottom * positive.top);
  }
  compare(other) {
    return Math.sign(Number(this.top * other.bottom - other.top * this.bottom));
  }
  toJSON() {
    return this.bottom === 1n ? `${this.top}` : `${this.top}/${this.bottom}`;
  }
}

const ratio = (top, bottom = 1) => new Rational(BigInt(top), BigInt(bottom));
const parse = (text) => ratio(...text.split("/"));
const [ZERO, HALF, ONE, TWO] = ["0", "1/2", "1", "2"].map(parse);
const sum = (rationals) => rationals.reduce((a, b) => a.plus(b), ZERO);
const least = (rationals) => rationals.reduce((a, b) => (b.compare(a) < 0 ? b : a));
const cube = (value) => value.times(value).times(value);

/** The numerators of these rationals over their least common denominator, and that denominator. */
function overOneDenominator(rationals) {
  const common = rationals.reduce((lcm, { bottom }) => (lcm / gcd(lcm, bottom)) * bottom, 1n);
  return [rationals.map(({ top, bottom }) => top * (common / bottom)), common];
}

// Each algorithm takes the start message, and returns an object with one method per event.

// Flow time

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

// Online set cover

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

// Load balancing

/** A bound on base^exponent · 2^precision, from below or above, for 1 < base ≤ 2 and exponent ≥ 0. */
function powerBound(base, exponent, precision, above) {
  const divide = above ? ceilDivide : (a, b) => a / b;
  const unit = 1n << precision;
  // ln c = 2(z + z³/3 + …) with z = (c − 1)/(c + 1) ≤ 1/3, so the tail is below twice its first power.
  const z = base.minus(ONE).over(base.plus(ONE));
  let log = 0n;
  let power = divide(2n * unit * z.top, z.bottom);
  for (let odd = 1n; power > 1n; odd += 2n) {
    log += divide(power, odd);
    power = divide(power * z.top ** 2n, z.bottom ** 2n);
  }
  if (above) log += 2n;
  // Once the terms of exp at least halve, the tail is below twice its first term.
  const argument = divide(log * exponent.top, exponent.bottom);
  let result = 0n;
  let term = unit;
  for (let k = 1n; term > 1n || k * unit < 2n * argument; k += 1n) {
    result += term;
    term = divide(term * argument, k * unit);
  }
  return above ? result + 2n : result;
}

/** Whether a nonzero number is positive, given `bound(precision, above)` on a positive multiple of it. */
function isPositive(bound) {
  for (let precision = 64n; ; precision *= 2n) {
    if (bound(precision, false) > 0n) return true;
    if (bound(precision, true) < 0n) return false;
  }
}

function softmaxGreedy({ size, options }) {
  const base = TWO.minus(parse(options.epsilon));
  const ceiling = ONE.plus(base.minus(ONE).times(ratio(size - 1)));
  let target = parse(options.target ?? "0");
  const loads = Array(size).fill(ZERO);

  const increase = ({ load, step }, precision, above) =>
    powerBound(base, load.plus(step), precision, above) - powerBound(base, load, precision, !above);

  function raisesLess(a, b) {
    const tied = a.step.compare(b.step) === 0 && (a.step.top === 0n || a.load.compare(b.load) === 0);
    if (tied) return false;
    return isPositive((precision, above) => increase(b, precision, above) - increase(a, precision, !above));
  }

  function overflows(load) {
    const exponent = load.minus(ONE);
    const { top: a, bottom: b } = exponent;
    if (a <= 0n) return false;
    if (b <= bits(base.top) && a <= bits(ceiling.top)) {
      return base.top ** a * ceiling.bottom ** b > ceiling.top ** b * base.bottom ** a;
    }
    return isPositive(
      (precision, above) =>
        powerBound(base, exponent, precision, above) * ceiling.bottom - (ceiling.top << precision),
    );
  }

  function place(times) {
    let best;
    times.forEach((time, machine) => {
      if (time === null || time.compare(target) > 0) return;
      const candidate = { machine, load: loads[machine], step: time.over(target) };
      if (!best || raisesLess(candidate, best)) best = candidate;
    });
    if (!best || overflows(best.load.plus(best.step))) return undefined;
    loads[best.machine] = best.load.plus(best.step);
    return best.machine;
  }

  return {
    job(event) {
      const times = event.times.map((time) => (time === null ? null : parse(time)));
      if (target.top === 0n) {
        target = least(times.filter((time) => time !== null));
        if (target.top === 0n) return { machine: times.findIndex((time) => time?.top === 0n) };
      }
      for (;;) {
        const machine = place(times);
        if (machine !== undefined) return { machine };
        if (options.target) return { refusal: "the target is too small" };
        target = target.times(TWO);
        loads.fill(ZERO);
      }
    },
  };
}

// Experts. Only proportions matter, so the weights are integers.

const weightOf = (vote, weights, predictions) => total(weights.filter((_, i) => predictions[i] === vote));
const majority = (weights, predictions) => ({
  vote: weightOf(1, weights, predictions) >= weightOf(0, weights, predictions) ? 1 : 0,
});

/** Weights in proportion to weights[i] · (1 − rate · losses[i]). */
function shrink(weights, rate, losses) {
  const [factors] = overOneDenominator(losses.map((loss) => ONE.minus(rate.times(loss))));
  const shared = factors.reduce(gcd);
  return weights.map((weight, i) => weight * (factors[i] / shared));
}

const penalty = (rate) => (weights, erred) => shrink(weights, rate, erred.map((flag) => (flag ? ONE : ZERO)));

function pick(weights, draw) {
  const mark = draw.top * total(weights);
  let running = 0n;
  return weights.findIndex((weight) => (running += weight) * draw.bottom > mark);
}

function odds(weights, exact) {
  const heaviest = largest(weights);
  if (exact || heaviest >> 4096n === 0n) return { weights: weights.map(String) };
  const excess = BigInt(bits(heaviest) - 256);
  return { weights: weights.map((weight) => String(weight >> excess)), shortfall: weights.length };
}

/** A rule that decides on the weights and the advice, and then updates the weights by who erred. */
function voter(size, decide, update) {
  let weights = Array(size).fill(1n);
  let last;
  return {
    advice({ predictions, draw }) {
      last = predictions;
      return decide(weights, predictions, draw);
    },
    outcome({ outcome }) {
      const erred = last.map((vote) => vote !== outcome);
      weights = update(weights, erred);
      return weights.some((weight) => weight > 0n) ? {} : { unsuitable: "the last perfect expert erred" };
    },
  };
}

function halving({ size }) {
  return voter(size, majority, (weights, erred) => weights.map((weight, i) => (erred[i] ? 0n : weight)));
}

function weightedMajority({ size, options }) {
  return voter(size, majority, penalty(parse(options.epsilon)));
}

function adaptiveWeightedMajority({ size }) {
  return voter(size, majority, (weights, erred) => {
    const before = total(weights);
    const halved = weights.map((weight, i) => erred[i] && BigInt(4 * size) * weight >= before);
    const updated = penalty(HALF)(weights, halved);
    const lightest = smallest(updated);
    return updated.map((weight) => weight / lightest);
  });
}

function randomizedWeightedMajority({ size, options, exact }) {
  function sample(weights, predictions, draw) {
    const sides = [0, 1].map((vote) => weightOf(vote, weights, predictions));
    return { vote: predictions[pick(weights, parse(draw))], ...odds(sides, exact) };
  }
  return voter(size, sample, penalty(parse(options.epsilon)));
}

function multiplicativeWeights({ size, options, exact }) {
  const eta = parse(options.eta);
  let weights = Array(size).fill(1n);
  return {
    turn: ({ draw }) => ({ expert: pick(weights, parse(draw)), ...odds(weights, exact) }),
    losses({ losses }) {
      weights = shrink(weights, eta, losses.map(parse));
      return {};
    },
  };
}

// The covering LP

class ElementWeights {
  constructor(elements, sets, allowance, exact) {
    Object.assign(this, { elements, sets, exact });
    this.leastTotal = ceilDivide(BigInt(2 * elements.length) * allowance.bottom, allowance.top);
    this.rounded = false;
    this.refill(elements.map(() => 1n));
  }
  refill(weights) {
    while (total(weights) < this.leastTotal) weights = weights.map((weight) => 2n * weight);
    this.ofElement = weights;
    this.total = total(weights);
    this.ofSet = Array(this.sets).fill(0n);
    this.elements.forEach((sets, element) => sets.forEach((set) => (this.ofSet[set] += weights[element])));
  }
  shrink(losses, { top, bottom }) {
    const products = this.ofElement.map((weight, element) => weight * (bottom - top * losses[element]));
    this.rounded ||= !this.exact && products.some((product) => product % bottom !== 0n);
    this.refill(this.exact ? products : products.map((product) => ceilDivide(product, bottom)));
  }
}

function coveringLp({ options, exact }) {
  const delta = parse(options.delta);
  const parts = ceilDivide(4n * delta.bottom ** 2n, delta.top ** 2n);

  function knapsack({ ofSet, total: missing }, costs) {
    const order = [...costs.keys()].filter((set) => ofSet[set] > 0n);
    order.sort((a, b) => Math.sign(Number(costs[a] * ofSet[b] - costs[b] * ofSet[a])) || a - b);
    const amounts = costs.map(() => 0n);
    let spent = 0n;
    for (const set of order) {
      if (ofSet[set] >= missing) {
        amounts[set] = (parts * missing) / ofSet[set];
        const price = ratio(costs[set], ofSet[set]);
        return { amounts, price, bound: ratio(spent).plus(price.times(ratio(missing))) };
      }
      amounts[set] = parts;
      spent += costs[set];
      missing -= ofSet[set];
    }
  }

  return {
    program(event) {
      const { elements } = event;
      if (!elements.length) return { x: event.costs.map(() => ZERO), prices: [] };
      const [costs, costUnit] = overOneDenominator(event.costs.map(parse));
      const frequency = largest(elements.map((sets) => BigInt(sets.length)));
      const allowance = cube(delta).over(ratio(8n * frequency));
      const weights = new ElementWeights(elements, costs.length, allowance, exact);
      const bought = costs.map(() => 0n);
      const covered = elements.map(() => 0n);
      let best;
      for (;;) {
        const round = knapsack(weights, costs);
        if (!best || round.bound.compare(best.bound) > 0) best = { ...round, weights: weights.ofElement };
        round.amounts.forEach((amount, set) => (bought[set] += amount));
        const losses = elements.map((sets) => total(sets.map((set) => round.amounts[set])));
        losses.forEach((loss, element) => (covered[element] += loss));
        weights.shrink(losses, delta.over(ratio(2n * frequency * parts)));

        const fewest = smallest(covered);
        const cost = ratio(total(bought.map((amount, set) => amount * costs[set])));
        if (fewest > 0n && ONE.minus(delta).times(cost).compare(best.bound.times(ratio(fewest))) <= 0) {
          return {
            x: bought.map((amount) => ratio(smallest([amount, fewest]), fewest)),
            prices: best.weights.map((weight) => best.price.times(ratio(weight, costUnit))),
            rounded: weights.rounded,
          };
        }
      }
    },
  };
}

function coveringLpFeasibility({ options, exact }) {
  const delta = parse(options.delta);
  let rounded = false;

  function attempt(elements, costs, budget, accuracy) {
    const allowance = cube(accuracy).over(ratio(8).times(budget.compare(ONE) > 0 ? budget : ONE));
    const weights = new ElementWeights(elements, costs.length, allowance, exact);
    const chosen = costs.map(() => 0n);
    const covered = elements.map(() => 0n);
    for (let round = 1n; ; round += 1n) {
      const heaviest = largest(weights.ofSet);
      const set = weights.ofSet.indexOf(heaviest);
      if (heaviest * budget.top < weights.total * budget.bottom) {
        const prices = weights.ofElement.map((weight) => costs[0].times(ratio(weight, heaviest)));
        return { refusal: "the budget is too small", prices };
      }
      chosen[set] += 1n;
      const losses = elements.map((sets) => (sets.includes(set) ? 1n : 0n));
      losses.forEach((loss, element) => (covered[element] += loss));
      weights.shrink(losses, accuracy.times(HALF));
      rounded ||= weights.rounded;
      if (budget.times(ratio(smallest(covered), round)).compare(ONE.minus(accuracy)) >= 0) {
        return { x: chosen.map((count) => budget.times(ratio(count, round))) };
      }
    }
  }

  function search(elements, costs) {
    const half = delta.times(HALF);
    let [low, high, cover, prices] = [ONE, ratio(costs.length), costs.map(() => ONE), undefined];
    while (high.compare(low.times(ONE.plus(half))) > 0) {
      const budget = low.plus(high).times(HALF);
      const answer = attempt(elements, costs, budget, half);
      if (answer.refusal) [low, prices] = [budget, answer.prices];
      else [high, cover] = [budget, answer.x];
    }
    const coverage = least(elements.map((sets) => sum(sets.map((set) => cover[set]))));
    return { x: cover.map((amount) => amount.over(coverage)), prices };
  }

  return {
    program(event) {
      const { elements } = event;
      const costs = event.costs.map(parse);
      if (costs.some((cost) => cost.compare(costs[0]))) return { unsuitable: "the costs are not equal" };
      if (!elements.length) return { x: costs.map(() => ZERO) };
      if (costs[0].top === 0n) return { x: costs.map(() => ONE) };
      const answer = options.budget
        ? attempt(elements, costs, parse(options.budget).over(costs[0]), delta)
        : search(elements, costs);
      return { ...answer, rounded };
    },
  };
}

// The wire

const ALGORITHMS = {
  srpt,
  "round-robin": roundRobin,
  "set-cover": setCover,
  "softmax-greedy": softmaxGreedy,
  halving,
  "weighted-majority": weightedMajority,
  "adaptive-weighted-majority": adaptiveWeightedMajority,
  "randomized-weighted-majority": randomizedWeightedMajority,
  "multiplicative-weights": multiplicativeWeights,
  "covering-lp": coveringLp,
  "covering-lp-feasibility": coveringLpFeasibility,
};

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
