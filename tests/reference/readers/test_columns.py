import json
import re

import pytest

from deltaphi.reference import ExpertsInstance, FlowTimeInstance, InputError, LoadBalancingInstance

TIMES = LoadBalancingInstance([[9, 5], [4, 7], [6, 8]])


def table(header, *columns):
    """`TIMES`, with other columns in the places where the header has neither a nor b."""
    others, data = iter(columns), {"a": "946", "b": "578"}
    cells = [data.get(name) or next(others) for name in header.split(",")]
    return "\n".join([header, *map(",".join, zip(*cells, strict=True))])


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        (table("a,b"), ()),
        (table("Job,a,b", "123"), ("Job",)),
        (table(",a,b", "071"), ("1",)),
        (
            table("year,name,a,b,notes", ["2001", "2003", "2004"], "xxy", ["", "-", "slow"]),
            ("year", "name", "notes"),
        ),
        (
            table("date,a,b,comment", ["2024-01-01", "1/2/2024", "1.3.2024"], ["ok", "2", "bad"]),
            ("date", "comment"),
        ),
        (table("job,a,b", "123").replace("a,b", "1,2"), ("job",)),
    ],
)
def test_labels_and_remarks_are_left_out_and_listed(read, text, left_out):
    instance = read(text)
    assert (instance, instance.left_out) == (TIMES, left_out)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table("a,notes,b", "312"), "column 2, 'notes', is named like a remark"),
        (table("a,b,notes", ["3", "n/a", "-"]), "column 3, 'notes'"),
        (table("a,b,T", "123"), "column 3, 'T', is named like a label"),
        (table("T,a,b", "513"), "column 1, 'T'"),
        (table("a,step,b", "123"), "column 2, 'step'"),
        (table("id,a,b", "113"), "column 1, 'id'"),
        (table("a,b,Total", "999"), "may sum up"),
        *[(table(f"{name},a,b", "037"), name) for name in ("job_no", "idx", "Unnamed: 0.1", "level_0")],
        (table("k,a,b", "456"), "column 1, 'k', counts up by one"),
        (table("k,a,b", ["0.0", "1.0", "2e0"]), "counts up by one"),
        (table("k,a,b", "012").partition("\n")[2], "column 1 counts up by one"),
    ],
)
def test_numbers_that_may_be_either_are_a_question_and_both_of_its_answers_work(read, text, cause):
    with pytest.raises(InputError, match=cause) as question:
        read(text)
    keeping, leaving = re.findall(r"--columns (\S+)", str(question.value))
    assert read(text, columns=leaving) == TIMES
    assert read(text.replace("n/a", "1"), columns=keeping).machines == 3


def test_data_may_count_up_where_the_rows_have_a_label_or_are_two(read):
    assert read("job,a,b\n1,1,5\n2,2,5\n3,3,5\n").machines == read("a,b\n1,5\n2,5\n").machines == 2


def test_an_expert_named_like_a_remark_is_a_question(read):
    text = "notes,outcome,b\nyes,no,no\nno,no,yes\n"
    with pytest.raises(InputError, match="--columns 1,3 reads it"):
        read(text)
    assert (
        read(text, columns="1-") == read(text, columns="notes,b") == ExpertsInstance([[1, 0], [0, 1]], [0, 0])
    )


@pytest.mark.parametrize("columns", ["A, b", ["a", "b"], [3, 1], "3,b", '"a",1-1'])
def test_columns_are_given_by_name_or_position_in_their_order(read, columns):
    instance = read(table("b,x,a", "pqr"), columns=columns)
    assert (instance, instance.left_out) == (TIMES, ("x",))


def test_columns_give_the_release_and_size_of_jobs(read):
    jobs = FlowTimeInstance([0], [2])
    assert read("cpu,at,x\n2,0,7\n", format="jobs", columns="at,cpu") == jobs
    assert read("release,size,x\n0,2,7\n", columns="size,release") == jobs
    assert read("release,size,x\n0,2,7\n").left_out == ("x",)


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        (table("a,b"), "a,c", "exactly one column 'c'"),
        (table("a,b"), "a,1", "a column twice"),
        (table("a,b"), "2-3", "which are 1 to 2"),
        (table("a,b"), "0", "which are 1 to 2"),
        (table("a,b"), "", "needs names or positions"),
        ("job,1,2\n1,5,5\n", "2,3", "may be a name or a position"),
        ("k,10,20\n1,5,5\n", "2-3", "the first row may be data"),
        ("release,size\n0,1\n", "size", "gives two columns"),
        ('{"times": [[2]]}', "1", "--columns is for a table"),
    ],
)
def test_senseless_columns_are_refused(read, text, columns, message):
    with pytest.raises(InputError, match=message):
        read(text, columns=columns)


@pytest.mark.parametrize("command", [("optimum",), ("run", "softmax-greedy", "--no-audit")])
def test_the_commands_print_what_they_read(deltaphi, tmp_path, command):
    (path := tmp_path / "times.csv").write_text(table("job,a,b", "123"))
    size = "3 jobs on 2 machines"
    assert re.search(rf"{size}(.|\n)*left out +the column 'job'", deltaphi(*command, path).stdout)
    read = json.loads(deltaphi(*command, path, "--json").stdout)["read"]
    assert read == {"size": size, "length": 3, "left_out": ["job"]}


@pytest.mark.parametrize(
    "top", ["# ", "#", "# times, in seconds\n", "# times, in seconds\n# ", "# job,a,b\n"]
)
def test_a_header_may_be_a_comment_or_follow_one(read, top):
    assert read(top + table("job,a,b", ["10", "20", "40"])) == TIMES


def test_a_commented_header_marks_its_layout_and_its_columns(read):
    jobs = FlowTimeInstance([0], [2])
    assert read("# release,size\n0,2") == read("# size, release\nrelease,size\n0,2") == jobs
    assert read("# outcome,a\n1,0") == ExpertsInstance([[0]], [1])
    for name in ("at", "# at"):
        assert read("# at,work\n0,2", format="jobs", columns=[name, "work"]) == jobs


@pytest.mark.parametrize("header", ["job,a,b", "id,release,size"])
def test_a_row_that_may_be_commented_out_is_refused(read, header):
    with pytest.raises(InputError, match="line 3: the row may be data or commented out"):
        read(f"{header}\nA,9,5\n# B,4,7\nC,6,8")
    assert len(read(f"{header}\n#1,9,5\n#2,4,7")) == 2


def test_columns_make_bare_numbers_between_tabs_a_table(read):
    assert read("1\t9\t5\n2\t4\t7\n3\t6\t8\n", "times.txt", columns="2-3") == TIMES
