// Exact integers and rationals.

export const bits = (n) => n.toString(2).length;
export const ceilDivide = (a, b) => (a + b - 1n) / b;
export const total = (integers) => integers.reduce((a, b) => a + b, 0n);
export const smallest = (integers) => integers.reduce((a, b) => (b < a ? b : a));
export const largest = (integers) => integers.reduce((a, b) => (b > a ? b : a));

export function gcd(a, b) {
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

export const ratio = (top, bottom = 1) => new Rational(BigInt(top), BigInt(bottom));
export const parse = (sent) => ratio(...String(sent).split("/"));
export const [ZERO, HALF, ONE, TWO] = ["0", "1/2", "1", "2"].map(parse);
export const sum = (rationals) => rationals.reduce((a, b) => a.plus(b), ZERO);
export const least = (rationals) => rationals.reduce((a, b) => (b.compare(a) < 0 ? b : a));
export const greatest = (rationals) => rationals.reduce((a, b) => (b.compare(a) > 0 ? b : a));
export const square = (value) => value.times(value);
export const cube = (value) => value.times(value).times(value);

/** The numerators of these rationals over their least common denominator, and that denominator. */
export function overOneDenominator(rationals) {
  const common = rationals.reduce((lcm, { bottom }) => (lcm / gcd(lcm, bottom)) * bottom, 1n);
  return [rationals.map(({ top, bottom }) => top * (common / bottom)), common];
}
