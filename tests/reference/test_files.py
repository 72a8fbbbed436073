import os

import pytest

from deltaphi.reference.errors import InputError
from deltaphi.reference.files import read_text, write_whole


def test_a_file_at_the_limit_is_read_and_a_longer_one_refused(tmp_path):
    (path := tmp_path / "file").write_text("abc")
    assert read_text(path, 3) == "abc"
    with pytest.raises(InputError, match="limit of 2 bytes"):
        read_text(path, 2)


def test_a_rewritten_file_keeps_its_permissions_and_its_links(tmp_path):
    (path := tmp_path / ("long" * 63)).touch(0o600)
    (link := tmp_path / "link").symlink_to(path)
    write_whole(link, "new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "file").write_text("old")
    # No mode would stop a test that runs as root.
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(InputError, match="Permission denied"):
        write_whole(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
