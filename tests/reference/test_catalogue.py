import pytest

from deltaphi import InputError, optimum, run


def test_another_package_adds_a_problem_and_an_algorithm(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="there is no algorithm 'counting'"):
        run("counting", [1])
    (record := tmp_path / "more-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: more\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(
        "[deltaphi.problems]\nmoving = migration:Migration\n"
        "[deltaphi.algorithms]\ncounting = migration:Counter\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert run("counting", [1] * 7).cost.lower == 9
    assert optimum([1] * 7, "moving").value.upper == 4
