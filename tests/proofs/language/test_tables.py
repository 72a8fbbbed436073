import sys

import pytest
from lark import Token, UnexpectedToken

from deltaphi.proofs.language import tables


@pytest.fixture
def grammar(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.setattr(sys, "pycache_prefix", None)
    (tmp_path / "__pycache__").mkdir()
    (tmp_path / "small.lark").write_text("whole: A\n%declare A B")
    return tmp_path / "small.lark"


def reads(grammar, kind):
    parser = tables.parser_for(grammar, "whole").parse_interactive("")
    try:
        parser.feed_token(Token(kind, "x"))
    except UnexpectedToken:
        return False
    return parser.feed_eof().children == ["x"]


def kept(grammar):
    return list(grammar.parent.glob("__pycache__/*"))


def test_a_kept_table_is_loaded_and_reads_the_same(grammar):
    assert tables.parser_for(grammar, "whole").source_path != "<deserialized>"
    assert tables.parser_for(grammar, "whole").source_path == "<deserialized>"
    assert (reads(grammar, "A"), reads(grammar, "B")) == (True, False)


def test_the_table_of_an_earlier_grammar_is_not_used(grammar):
    assert reads(grammar, "A")
    grammar.write_text("whole: B\n%declare A B")
    assert (reads(grammar, "A"), reads(grammar, "B")) == (False, True)


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-9], lambda data: data[:-9] + bytes(9)])
def test_a_damaged_table_is_replaced(grammar, damage):
    assert reads(grammar, "A")
    (path,) = kept(grammar)
    path.write_bytes(broken := damage(path.read_bytes()))
    assert reads(grammar, "A")
    assert path.read_bytes() != broken


def test_nothing_is_kept_where_no_bytecode_is(grammar, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    assert reads(grammar, "A")
    assert not kept(grammar)


def test_a_table_that_cannot_be_written_is_no_error(grammar):
    (grammar.parent / "__pycache__").rmdir()
    assert reads(grammar, "A")
