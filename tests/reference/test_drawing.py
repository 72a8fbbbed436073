import sys

from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory

from deltaphi.adversaries import falsify


def test_falsify_leaves_no_folder_and_gives_hypothesis_its_own_back(tmp_path, monkeypatch):
    # Hypothesis caches the constants of each local module that it has not met before.
    (tmp_path / "unmet_constants.py").write_text("LIMIT = 12345\n")
    monkeypatch.syspath_prepend(tmp_path)
    __import__("unmet_constants")
    before, home = storage_directory().home_directory, tmp_path / ".hypothesis"
    set_hypothesis_home_dir(home)
    try:
        assert falsify("fifo", "cost <= OPT", seconds=600).counterexample
        assert storage_directory().home_directory == home
    finally:
        set_hypothesis_home_dir(before)
        del sys.modules["unmet_constants"]
    assert not home.exists()


@settings(max_examples=2)
@given(st.integers(1, 2))
def test_falsify_works_inside_a_given_test(factor):
    assert falsify("srpt", f"cost <= {factor}*OPT", seconds=600, tries=10).tried == 10
