import gzip
import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import (
    ExpertsInstance,
    FlowTimeInstance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)
from deltaphi.reference.numbers import parse_rational
from deltaphi.reference.readers import (
    instance_from_json,
    instance_to_json,
    read_instance,
    reading,
    write_instance,
)
from deltaphi.reference.readers.cells import scaled_numbers

HALF = Fraction(1, 2)
JOBS = FlowTimeInstance([0, 1], [3 * HALF, 2])
COVER = SetCoverInstance(3, [[0, 1], [1, 2]], [4, 5, 6])
TIMES = LoadBalancingInstance([[1, None], [2, HALF]])
MATRIX = LoadBalancingInstance([[3 * HALF, 2], [0, 4]])
VOTES = ExpertsInstance([[1, 0], [1, 1]], [1, 0])
LOSSES = LossesInstance([[-HALF, 1], [0, 0]])
REST = " -1" * 14
LOG = f"; MaxJobs: 9\n1 0 -1 1.5{REST}\n\n2 0 -1 -1{REST}\n3 1 -1 2{REST} 7 7\n"
LOGGED = FlowTimeInstance(JOBS.releases, JOBS.sizes, [1])
PARTIES = "Class, a, b\ndemocrat,y,?\nrepublican,y,?\n"
BY_PARTY = {"outcome": "class", "yes": "Democrat"}


@pytest.mark.parametrize(
    ("text", "instance"),
    [
        ('{"jobs": [{"release": 0, "size": "3/2"}, {"release": 1e0, "size": 2}]}', JOBS),
        ('{"name": "a: b", "jobs": [{"release": 0, "size": 1.5, "id": 7}, {"size": 2, "release": 1}]}', JOBS),
        ('{"jobs": [{"release": 0, "size": 0.1}]}', FlowTimeInstance([0], [Fraction(1, 10)])),
        ('{"sets": 3, "elements": [[0, 1], [2, 1]], "costs": [4, "5", 6.0]}', COVER),
        ('{"times": [[1, null], [2, "1/2"]]}', TIMES),
        ('{"predictions": [[1, 0], [true, 1]], "outcomes": [1, false]}', VOTES),
        ('{"losses": [["-1/2", 1], [0, 0]]}', LOSSES),
        ("release,size\n0,1.5\n1,2\n", JOBS),
        ("\ufeffID, Size , RELEASE\r\na,3/2,0\r\n\r\nb,2,1\r\n,,\r\n", JOBS),
        ("Jobs, March\n\nrelease\tsize\n0\t1.5\n1\t2", JOBS),
        ("sep=;\nrelease;size;\n0;1,5;\n1;2;\n", JOBS),
        (';;\n"release";"size"\r"0";"1,50"\r1;2\r', JOBS),
        ("m0,m1\n1,\n2,0.5\n", TIMES),
        ("Times,,\njob,m0,m1,notes\n1,1,inf,\n2,2,.5,short\n", TIMES),
        (",m0,m1\n0,1,null\n1,2,1/2\n", TIMES),
        ("1,\n2,0.5\n", TIMES),
        ("year,m0,m1\n2001,1,\n2002,2,0.5\n", TIMES),
        ("m0;m1\n1.000;\n2.000;0.500\n", TIMES),
        ("release,size,task\n0,1.5,sum\n1,2,sum\n", JOBS),
        ("a,b,outcome\nyes,No,Y\nTRUE,1,n\n", VOTES),
        ("step;Outcome;a;b\n1;1;1;0\n2;0;1;1\n", VOTES),
        ("a,b\n-0.5,1\n0,0\n", LOSSES),
        ('release,size,note\n0,1.5,"a;b\nc;d\ne;""f\ng;h"\n1,2,x\n', JOBS),
        ('release;size;note\n0;1,5;5" disk\n1;2;3" disk\n', JOBS),
        ("date,a,b\n2024-01-01,−5e-1,1\n2024-01-01,0,0\n", LOSSES),
        (LOG, LOGGED),
        (LOG.partition("\n")[2], LOGGED),
        ("2 3\n4 5 6\n2 1 2\n2 2 3\n", COVER),
        ("2 3 4 5 6 2 1 2 2 2 3", COVER),
        ("\n".join("23456212223"), COVER),
        (" 2 3\n4 1 1\n5 2 1 2\n6 1 2\n", COVER),
        ("4 2\n1 2 3\n2 3 4\n", SetCoverInstance(4, [[0, 1, 2], [1, 2, 3]])),
        ("2 2 0\n1.5\n2\n0\n4\n", MATRIX),
        ("2 2\r\n1.5\r\n2\r\n0\r\n4\r\n\r\n", MATRIX),
    ],
)
def test_the_layout_is_told_from_the_content(read, text, instance):
    assert read(text) == instance


@pytest.mark.parametrize(
    ("text", "options", "instance"),
    [
        ("1.5\n2\n0\n4\n", {"machines": 2}, MATRIX),
        ("2 2 0\n1.5\n2\n0\n4\n", {"machines": 2}, MATRIX),
        ("a\n0.5\n", {"format": "losses"}, LossesInstance([[HALF]])),
        ("a\n0.5\n", {"format": "times"}, LoadBalancingInstance([[HALF]])),
        ("a\n0.5\n", {"problem": "losses"}, LossesInstance([[HALF]])),
        ("2 2 1 1 1 1 1 2", {"format": "scp"}, SetCoverInstance(2, [[0], [1]])),
        (PARTIES, BY_PARTY | {"missing": "yes"}, ExpertsInstance([[1, 1], [1, 1]], [1, 0])),
        (PARTIES, BY_PARTY | {"missing": "no"}, ExpertsInstance([[1, 0], [1, 0]], [1, 0])),
        (PARTIES, BY_PARTY | {"missing": "wrong"}, VOTES),
        ("a,b,outcome\nh,t,h\nh,h,t\n", {"yes": "h"}, VOTES),
        ("a,b,outcome\nf,m,f\nf,f,m\n", {"yes": "f"}, VOTES),
        ("a,b,outcome\n2,1,2\n2,2,1\n", {"yes": "2"}, VOTES),
        ("a,b,outcome\n1,0,2\n1,1,1\n", {"yes": "2"}, VOTES),
        ("a,b,outcome\n1,0,0\n1,1,1\n", {"yes": "0"}, VOTES),
        ("a,outcome\nt,h\nt,t\n", {"yes": "h"}, ExpertsInstance([[0], [0]], [1, 0])),
        ("a,b,outcome\nup,down,up\nup,up,down\n", {"yes": "up"}, VOTES),
    ],
)
def test_options_settle_what_the_content_cannot(read, text, options, instance):
    assert read(text, **options) == instance


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (" \n", {}, "the file is empty"),
        ("release".encode("utf-16-le"), {}, "not UTF-8"),
        ('{"jobs": [}', {}, "line 1, column 11: not valid JSON"),
        pytest.param("[" * 100_000, {}, "nested too deeply", id="deep"),
        ("[]", {}, "exactly one of the keys"),
        ('{"jobs": [], "times": []}', {}, "exactly one of the keys"),
        ('{"jobs": [], "jobs": []}', {}, "'jobs' appears twice"),
        ('{"jobs": [{"release": 0, "size": 1, "size": 2}]}', {}, "'size' appears twice"),
        ('{"jobs": [{"release": 0, "size": -1}]}', {}, "jobs[0]: the size -1 is negative"),
        ('{"jobs": [{"release": 0, "size": true}]}', {}, "jobs[0], size: expected a number, not true"),
        ('{"jobs": [{"release": 0, "size": NaN}]}', {}, "'NaN' is not a number"),
        ('{"jobs": [{"release": 0, "size": 1e999999999}]}', {}, "jobs[0], size: the exponent"),
        ('{"jobs": [{"release": 0}]}', {}, "jobs[0]: the key 'size' is missing"),
        ('{"jobs": [{"release": 0, "weight": 1}]}', {}, "jobs[0]: unknown key 'weight'"),
        ('{"jobs": [3]}', {}, "jobs[0]: expected an object"),
        ('{"jobs": [], "skipped": [1]}', {}, "skipped: the positions"),
        ('{"sets": 1, "elements": [[0]], "cost": [2]}', {}, "unknown key 'cost'"),
        ('{"sets": 1, "elements": [[0], []]}', {}, "elements[1]: no set covers"),
        ('{"sets": 1, "elements": [[0.5]]}', {}, "elements[0][0]: expected a whole number"),
        ('{"sets": 1000000000000, "elements": []}', {}, "number of sets"),
        ('{"times": [[1, 1], [null, null]]}', {}, "times[1]: no machine may take"),
        ('{"times": [[1, 1], [1]]}', {}, "times[1]: the row has 1"),
        ('{"times": [1]}', {}, "times[0]: expected a list"),
        ('{"losses": [], "experts": 1000000000000}', {}, "limit"),
        ('{"losses": [[0], [1.5]]}', {}, "losses[1]: the loss 3/2 is outside"),
        ('{"predictions": [[2]], "outcomes": [1]}', {}, "predictions[0]: a vote must be"),
        ("release,size\n0,1\n\n1,-2\n", {}, "line 4: the size -2 is negative"),
        ("release,size\n0,1\n1\n", {}, "line 3: the row has length 1"),
        ("release,size\n0,1,5\n", {}, "line 2: the row has length 3"),
        ("release,size\n0,1_0\n", {}, "line 2, size: '1_0' is not a number"),
        ('release,size\n0,"1,5"\n', {}, "'1,5' is not a number"),
        ("release;size\n0;1,500\n", {}, "'1,500' is not a number"),
        ("release,size\n1e999999999,1\n", {}, "line 2, release: the exponent"),
        ("release,length\n0,1\n", {}, "one column 'size'"),
        ("release (s),size (s)\n0,2\n", {}, "one column 'release'"),
        ("release,size,size\n0,1,2\n", {}, "exactly one column 'size'"),
        ("release,size,outcome\n0,1,1\n", {}, "both jobs and votes"),
        ('release,size\n0,"1\n', {}, "not valid CSV"),
        ("a,b\n0.5,1\n", {}, "fits both times and losses"),
        ("a,b\n-0.5,0\n0,2\n", {}, "as losses: line 3: the loss 2 is outside"),
        ("a,b\n0,2\n", {"problem": "losses"}, "line 2: the loss 2 is outside"),
        ("a,b\n1,2\n,\n3,4\n", {}, "line 3: no machine may take this job"),
        ("NaN,NaN\n-0.5,1\n", {}, "line 1, column 1: 'NaN' is not a number"),
        ("0,1\n2,3\n", {}, "may number the columns"),
        ("job,a,b\n1,2,3\nTotal,2,3\n", {}, "line 3: this row sums up"),
        ("job,a,b\n1,2,3\nTotal:,2,3\nMax,2,3\n", {}, "line 3: this row sums up"),
        ("release,size,job\n0,1,a\n0,1,Total\n", {}, "line 3: this row sums up"),
        ("job,a,b\nx,2,3\ny,2,4\n,4,7\n", {}, "line 4: this row alone has no label"),
        ("a,b,Total\n2,3,5\n", {}, "column 3, 'Total', may sum up"),
        (",1,2\n1,3,4\n", {}, "may number the columns"),
        ("release;size\n0;900\n1;1.500\n", {}, "line 3, column 'size': the point in '1.500' may separate"),
        ("release,size,name\n0,1,René\n".encode("cp1252"), {}, "line 2 is not UTF-8"),
        ("5,5\n3,5\n", {"machines": 4}, "has 2 machines, not 4"),
        ("release,size\n0,1\n", {"machines": 4}, "--machines is for times"),
        (LOG, {"missing": "no"}, "--missing is for experts' predictions"),
        (LOG + f"4 2 -1 3{REST}5 2 -1 3{REST}\n", {}, "line 6: a job in SWF has 18 fields"),
        ("index,bonds\n-0.5,0\n0.25,1\n", {}, "column 1, 'index', is named like a label"),
        ("a,outcome\nmaybe,1\n", {}, "line 2, column 'a': 'maybe' is not a vote"),
        ("a,outcome\n1,\n", {}, "line 2: the outcome is missing"),
        ("outcome\n1\n", {}, "no column for an expert"),
        (PARTIES, {}, "--outcome"),
        (PARTIES, {"outcome": "Class"}, "line 2: the outcome 'democrat' is not yes or no"),
        (PARTIES, {"outcome": "Class", "yes": "whig"}, "no outcome is 'whig'"),
        (PARTIES + "whig,y,y\n", BY_PARTY, "line 4: 'whig' is a third outcome"),
        (PARTIES, BY_PARTY, "line 2, column 'b': the vote is missing"),
        (LOG + "4 2 -1 3\n", {}, "line 6: a job in SWF has 18 fields"),
        (LOG + f"4 2 -1 -2{REST}\n", {}, "line 6: the size -2 is negative"),
        (LOG + f"4 x -1 2{REST}\n", {}, "line 6, field 2: 'x' is not a number"),
        ("2 3\n4 5 6\n2 1 2\n0\n", {}, "line 4, element 2: no set covers"),
        ("2 3\n4 5 6\n2 1 2\n2 2 4\n", {}, "line 4: there is no set 4"),
        ("2 3\n4 1 1\n5 2 1 4\n6 1 2\n", {"format": "rail"}, "line 3: there is no element 4"),
        ("2 3\n4 -5 6\n2 1 2\n2 2 3\n", {}, "line 2: the cost -5 is negative"),
        ("2 3\n4 5 6\n2 1 2\n2 2\n", {}, "as scp: its counts call for 11 numbers, but it has 10"),
        ("2 2 1 1 1 2 1 2", {}, "fits both scp and rail, with different meanings"),
        ("999999999999 1\n1 1 7\n", {"format": "rail"}, "element 1: no set covers"),
        ("999999999999 999999999999\n1\n", {}, "fits no layout"),
        ("3 1\n1 2 2\n", {"format": "steiner"}, "line 2: a triple must name three different sets"),
        ("1.5\n2\n0\n4\n", {}, "--machines"),
        ("1.5\n2\n0\n", {"machines": 2}, "3 times do not make whole jobs on 2 machines"),
        ("2 2 0\n1.5\n2\n0\n4\n", {"machines": 4}, "has 2 machines, not 4"),
        ("2 2 0\n1.5\n2\n0\n-4\n", {}, "line 5: the time -4 is negative"),
    ],
)
def test_bad_input_is_refused_with_file_place_and_cause(read, tmp_path, text, options, message):
    with pytest.raises(InputError) as error:
        read(text, **options)
    assert str(error.value).startswith(f"{tmp_path / 'input'}: ")
    assert message in str(error.value)


def test_a_workbook_is_refused_with_the_way_out(read):
    with pytest.raises(InputError, match="save the sheet as CSV"):
        read(b"PK\x03\x04", "jobs.XLSX")


def test_a_gzipped_log_reads_as_the_plain_one(read):
    assert read(gzip.compress(LOG.encode()), "log.swf.gz") == LOGGED


@pytest.mark.parametrize("data", [b"plain", gzip.compress(LOG.encode(), mtime=0)[:-9]], ids=["plain", "cut"])
def test_a_broken_archive_is_refused(read, data):
    with pytest.raises(InputError, match="not gzipped"):
        read(data, "log.gz")


def test_the_size_limit_counts_unzipped_bytes(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="limit of 1,000 bytes"):
        read(gzip.compress(b" " * 1001), "log.gz")


@pytest.mark.parametrize(
    "text", ["release,size\n0,N\n", '{"jobs": [{"release": 0, "size": N}]}', f"1 0 -1 N{REST}"]
)
def test_a_number_of_5000_digits_is_read_whole(read, text):
    assert read(text.replace("N", "9" * 5000)).sizes == (10**5000 - 1,)


@pytest.mark.parametrize(
    "instance",
    [
        *[JOBS, LOGGED, COVER, COVER.with_unit_costs(), TIMES, VOTES, LOSSES],
        *[FlowTimeInstance([], []), LoadBalancingInstance([], 3), ExpertsInstance([], [], 3)],
        *[LossesInstance([], 3), LossesInstance([[Fraction(1, 10**5000)]])],
    ],
    ids=lambda instance: type(instance).__name__,
)
def test_a_written_instance_reads_back_the_same(tmp_path, instance):
    write_instance(tmp_path / "instance.json", instance)
    assert read_instance(tmp_path / "instance.json") == instance
    assert instance_from_json(json.loads(json.dumps(instance_to_json(instance)))) == instance


def test_a_float_is_refused_because_it_is_inexact():
    with pytest.raises(InputError, match="inexact"):
        instance_from_json({"losses": [[0.1]]})


@given(
    st.lists(st.from_regex(r"-?[0-9]{1,3}(\.[0-9]{0,3})?", fullmatch=True) | st.text("01.,-_ /e", max_size=4))
    | st.lists(st.from_regex(r"-?[0-9]{1,3}(/[0-9]{1,2})?", fullmatch=True))
    | st.lists(st.from_regex(r"-?[0-9]{1,3}(\.[0-9]{0,40})?([eE][-+]?[0-9]{1,2})?", fullmatch=True))
)
def test_reading_a_column_agrees_with_reading_each_number(cells):
    try:
        expected = list(map(parse_rational, cells))
    except InputError:
        with pytest.raises(InputError):
            scaled_numbers(cells, str)
    else:
        numerators, denominator = scaled_numbers(cells, str)
        assert [Fraction(numerator, denominator) for numerator in numerators] == expected


def test_quotients_share_a_denominator_only_while_it_is_short():
    assert scaled_numbers(["1/2", "-1/3", "4"], str) == ([3, -2, 24], 6)
    many = range(1, 5000)
    assert scaled_numbers([f"1/{each}" for each in many], str) == ([Fraction(1, each) for each in many], 1)
