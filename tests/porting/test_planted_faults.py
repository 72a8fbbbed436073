import pytest

from deltaphi.porting import SPECIFIED, Status, conform

WEIGHTED = "voter(size, majority, penalty(parse(options.epsilon)))"
DOUBLES = """voter(
  size,
  (weights, votes) => {
    const side = (vote) => weights.reduce((sum, weight, i) => sum + Number(weight) * (votes[i] === vote), 0);
    return { vote: +(side(1) >= side(0)) };
  },
  (weights, erred) => {
    const { top, bottom } = ONE.minus(parse(options.epsilon));
    return weights.map((weight, i) => Number(weight) * (erred[i] ? Number(top) / Number(bottom) : 1));
  },
)"""
# The outcome is not known yet, so an update before the prediction can only use the one before.
EARLY_UPDATE = (
    "last = predictions;",
    "weights = update(weights, predictions.map((vote) => vote !== (last ?? 1)));",
    "const erred = last.map((vote) => vote !== outcome);\n      weights = update(weights, erred);",
    "last = outcome;",
)
TIE_IS_YES = "predictions) >= weightOf(0"
FLOOR_TEST = "BigInt(4 * size) * weight >= before"
ROUND_UP = "ceilDivide(product, bottom)"

FAULTS = {
    "srpt": {
        "flipped tie": ("|| a.job - b.job", "|| b.job - a.job"),
        "no work subtracted": ("if (running) running.remaining =", "if (false) running.remaining ="),
    },
    "round-robin": {
        "scale in doubles": ("ratio(1, active)", "1 / active"),
        "completions ignored": ("active -= 1;", ""),
    },
    "set-cover": {
        "rounding down": ("ceilDivide(top * grid, bottom)", "(top * grid) / bottom"),
        "rounding too late": ("bits(bottom) > 4096", "bits(bottom) > 4097"),
        "rounding too early": ("bits(bottom) > 4096", "bits(bottom) >= 4096"),
        "rounding switched off again": ("rounding ||= !exact &&", "rounding = !exact &&"),
        "rounding an exact run": ("rounding ||= !exact &&", "rounding ||="),
        "covered elements not counted": (">= 0) return {};", ">= 0) return (seen -= 1), {};"),
    },
    "softmax-greedy": {
        "flipped tie": ("if (tied) return false;", "if (tied) return true;"),
        "loads kept on doubling": (
            "loads.fill(ZERO);",
            "loads.forEach((l, i) => (loads[i] = l.over(TWO)));",
        ),
        "loads restart at a half": ("loads.fill(ZERO);", "loads.fill(ratio(1, 2));"),
        "refusal on equality": ("** b > ceiling.top", "** b >= ceiling.top"),
        "slow machines allowed": (" || time.compare(target) > 0", ""),
        "limit for c = 2": ("ONE.plus(base.minus(ONE).times(ratio(size - 1)))", "ratio(size)"),
    },
    "halving": {
        "flipped tie": (TIE_IS_YES, "predictions) > weightOf(0"),
        "experts come back": ("erred[i] ? 0n : weight", "erred[i] ? 0n : 1n"),
        "no last expert": ("weights.some((weight) => weight > 0n) ?", "true ?"),
    },
    "weighted-majority": {
        "flipped tie": (TIE_IS_YES, "predictions) > weightOf(0"),
        "doubles for weights": (WEIGHTED, DOUBLES),
        "update before the prediction": EARLY_UPDATE,
        "always halves": (WEIGHTED, WEIGHTED.replace("parse(options.epsilon)", "HALF")),
    },
    "adaptive-weighted-majority": {
        "no floor": (FLOOR_TEST, "true"),
        "strict floor": (FLOOR_TEST, FLOOR_TEST.replace(">=", ">")),
    },
    "randomized-weighted-majority": {
        "boundary to the earlier": ("draw.bottom > mark", "draw.bottom >= mark"),
        "draws a side": ("predictions[pick(weights, parse(draw))]", "pick(sides, parse(draw))"),
        "odds swapped": ("[0, 1].map((vote)", "[1, 0].map((vote)"),
    },
    "multiplicative-weights": {
        "boundary to the earlier": ("draw.bottom > mark", "draw.bottom >= mark"),
        "gains as losses": ("losses.map(parse)", 'losses.map((loss) => parse(loss.replace("-", "")))'),
    },
    "covering-lp": {
        "weights rounded down": (ROUND_UP, "product / bottom"),
        "flipped tie": ("|| a - b);", "|| b - a);"),
        "parts rounded up": ("(parts * missing) / ofSet[set]", "ceilDivide(parts * missing, ofSet[set])"),
        "empty sets bought": ("ofSet[set] > 0n", "ofSet[set] >= 0n"),
        "x above 1": ("smallest([amount, fewest])", "amount"),
        "K rounded down": (
            "ceilDivide(4n * delta.bottom ** 2n, delta.top",
            "((a, b) => a / b)(4n * delta.bottom ** 2n, delta.top",
        ),
        "strict stop": ("ratio(fewest))) <= 0", "ratio(fewest))) < (cost.top ? 0 : 1)"),
    },
    "covering-lp-feasibility": {
        "weights rounded down": (ROUND_UP, "product / bottom"),
        "flipped tie": ("ofSet.indexOf(heaviest)", "ofSet.lastIndexOf(heaviest)"),
        "refusal on equality": ("budget.top < weights.total", "budget.top <= weights.total"),
        "one attempt too many": ("plus(half))) > 0", "plus(half))) >= 0"),
        "search at full delta": ("costs, budget, half)", "costs, budget, delta)"),
    },
    "lru": {
        "a hit changes nothing": ("pages.delete(page);", ""),
        "pages in doubles": ("read(line)))", "JSON.parse(line)))"),
    },
    "fifo-paging": {"a hit renews": ("admit(queue,", "admit((queue.delete(page), queue),")},
    "clock": {"a new page has its bit set": ("used.set(page, hit)", "used.set(page, true)")},
    "sieve": {
        "the hand starts again": ("if (hand === queue.length) hand = 0;", "hand = 0;"),
        "the hand stays on the new page": ("if (hand === queue.length) hand = 0;", ""),
    },
    "tree-plru": {
        "filling by the pointers": ("if (pageAt.size < cache) return cache + pageAt.size;", ""),
        "page 0 as none": ("pageAt.get(leaf) ?? null", "pageAt.get(leaf) || null"),
        "any size": ("cache & (cache - 1)", "false"),
    },
    "move-to-front": {"the request as a place": ("order.indexOf(item)", "item")},
    "transpose": {"the first item wraps round": ("Math.max(place - 1, 0)", "place - 1")},
    "timestamp": {"one request is enough": ("secondLast[other] <", "last[other] <=")},
    "double-coverage": {
        "only one moves": ("positions[right].minus(way)", "positions[right]"),
        "a metric as a line": ("if (setting.metric)", "if (false)"),
    },
    "nearest-server": {"flipped tie": ("distances.findIndex(", "distances.findLastIndex(")},
    "greedy-matching": {"neighbours sorted as text": ("neighbours.find(", "neighbours.sort().find(")},
    "water-filling": {"levels above 1": ("let height = ONE;", "let height = ratio(2);")},
    "gradient-descent": {"a square's root raised": ("root * root < time", "root * root <= time")},
    "adagrad": {
        "an exact root raised": ("compare(number) >= 0", "compare(number) > 0"),
        "a fixed grid": ("while (reaches(8)) unit = unit.times(HALF);", "unit = ratio(1, 2 ** 40);"),
    },
}


def test_every_specified_algorithm_has_a_planted_fault():
    assert sorted(FAULTS) == sorted(SPECIFIED)


@pytest.mark.parametrize(("algorithm", "fault"), [(name, fault) for name in FAULTS for fault in FAULTS[name]])
def test_the_vectors_alone_catch_a_planted_fault_as_a_wrong_decision(edited, algorithm, fault):
    with edited(*FAULTS[algorithm][fault]) as port:
        (result,) = conform(port, [algorithm], examples=0).results
    assert result.status is Status.FAILED
    assert result.failure.actual is not None, result.failure.cause
