// Load balancing.

import { bits, ceilDivide, least, ONE, parse, ratio, TWO, ZERO } from "../numbers.mjs";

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

export default { "softmax-greedy": softmaxGreedy };
