// Experts. Only proportions matter, so the weights are integers.

import {
  bits,
  gcd,
  HALF,
  largest,
  ONE,
  overOneDenominator,
  parse,
  smallest,
  total,
  ZERO,
} from "../numbers.mjs";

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

export default {
  halving,
  "weighted-majority": weightedMajority,
  "adaptive-weighted-majority": adaptiveWeightedMajority,
  "randomized-weighted-majority": randomizedWeightedMajority,
  "multiplicative-weights": multiplicativeWeights,
};
