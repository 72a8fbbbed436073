import pickle
from pathlib import Path

import pytest

from deltaphi.proofs.language.layout import split_blocks
from deltaphi.proofs.library.shelf import FOLDER, Shelf, load, load_blocks
from deltaphi.reference.errors import InputError


def blocks(text, name="my.proof"):
    return split_blocks(text, Path(name))


def test_a_name_and_its_file_give_the_same_entry():
    assert load("potential-method")[0] in load(str(FOLDER / "general" / "potential-method.proof"))


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean potential-method"):
        load("potential-metod")


def test_a_file_may_cite_its_earlier_blocks_and_the_library():
    first, second = load_blocks(blocks("theorem a\nshow true by sum-swap\ntheorem b\nshow true by a"))
    assert second.foundation()[-3:] == [*load("sum-swap"), first, second]


def test_a_local_fact_and_an_own_theorem_hide_the_librarys():
    text = "theorem sum-swap\nshow true\ntheorem b\ngiven sum-split: true\nshow true by sum-swap, sum-split"
    first, second = load_blocks(blocks(text))
    assert second.cited == {"sum-swap": first}


def test_a_long_chain_of_citations_is_linked():
    text = "theorem t0\nshow true\n" + "".join(f"theorem t{k + 1}\nshow true by t{k}\n" for k in range(1200))
    assert len(load_blocks(blocks(text))[-1].foundation()) == 1201


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("theorem a\nshow true by a", "my.proof:2: a must stand above"),
        ("theorem a\nshow true by b\ntheorem b\nshow true", "my.proof:2: b must stand above"),
        ("theorem a\nstep first: true\nshow true by frist", "my.proof:3: .* did you mean first"),
        ("theorem a\nstep one: true by two\nstep two: true\nshow true", "within reach is named two"),
        ("theorem a\nstep one: true\n  step two: true\nshow true by two", "within reach is named two"),
        ("theorem a\nshow true by hypothesis", "within reach is named hypothesis"),
        ("erratum a\nrepair nothing\nshow false", "within reach is named nothing"),
        ("erratum a\nrepair b\nshow false\ntheorem b\nshow true by a", "a is an erratum"),
    ],
)
def test_a_citation_out_of_reach_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        load_blocks(blocks(text))


def test_a_circle_in_a_library_is_refused():
    with pytest.raises(InputError, match="a -> b -> a"):
        Shelf(blocks("theorem a\nshow true by b\ntheorem b\nshow true by a")).entry("a")


def test_a_library_has_each_name_once():
    with pytest.raises(InputError, match=r"one\.proof already has a"):
        Shelf(blocks("theorem a\nshow true", "one.proof") + blocks("theorem a\nshow true"))


def test_only_the_blocks_that_are_needed_are_parsed():
    assert Shelf(blocks("theorem a\nshow true\ntheorem b\nshow ((")).entry("a").outline.name == "a"


def test_entries_can_be_sent_to_a_process_that_was_not_forked():
    entries = load_blocks(blocks("theorem a\nshow x > 0\ntheorem b\nshow true by a"))
    first, second = pickle.loads(pickle.dumps(entries))
    assert second.cited == {"a": first}
    assert first.outline.statement == entries[0].outline.statement
