// The covering LP.

import {
  ceilDivide,
  cube,
  HALF,
  largest,
  least,
  ONE,
  overOneDenominator,
  parse,
  ratio,
  smallest,
  sum,
  total,
  ZERO,
} from "../numbers.mjs";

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

export default { "covering-lp": coveringLp, "covering-lp-feasibility": coveringLpFeasibility };
