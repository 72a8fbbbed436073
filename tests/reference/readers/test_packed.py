from fractions import Fraction

import pytest

from deltaphi.reference import Picker, run
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import LossesInstance
from deltaphi.reference.readers import read_instance, table

TABLES = [
    "a,b\n0.50,-0.25\n1/3,1e-5\n0.5,1\n",
    "step;a;b;\r\n1;0,5;-0,25;\r\n2;1;0;\r\n",
    'title\n"a\nb",c\n0.1,"0.2"\n',
    "a,b\n0.5,0.5\n0.5\n",
    "a,b\n0.5,0.5\n0.5,x\n",
    "a,b\n0.5,0.5\n0.5,-1.5\n",
    "name,a\nx,0.5\ntotal,0.5\n",
]


def outcome(path):
    try:
        return read_instance(path, problem="losses")
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("text", TABLES)
def test_a_packed_table_reads_as_a_plain_one(tmp_path, monkeypatch, text):
    (path := tmp_path / "losses.csv").write_bytes(text.encode())
    plain = outcome(path)
    monkeypatch.setattr(table, "_WIDE", 0)
    assert outcome(path) == plain


def test_rows_with_different_denominators_keep_their_values(tmp_path):
    (path := tmp_path / "losses.csv").write_text(TABLES[0])
    half, third, small = Fraction(1, 2), Fraction(1, 3), Fraction(1, 10**5)
    instance = outcome(path)
    assert instance.losses == ((half, -half / 2), (third, small), (half, 1))
    assert instance.totals() == (1 + third, small + 3 * half / 2)


def test_a_class_of_your_own_is_shown_tuples():
    shown = []

    class First(Picker):
        def __init__(self, experts):
            pass

        def decide(self, event):
            return 0

        def learn(self, event):
            shown.append(event.losses)

    run(First, LossesInstance([[1, 0]]))
    assert list(map(type, shown)) == [tuple]
