import os
from io import BytesIO

import pytest

from deltaphi.porting import write_vectors
from deltaphi.proofs.audit import write_trace
from deltaphi.reference import destinations
from deltaphi.reference.destinations import (
    CERTIFICATE,
    COQ,
    INSTANCE,
    LATEX,
    PAGE,
    PLOT,
    PROOF,
    TRACE,
    Kind,
    require_destination,
)
from deltaphi.reference.errors import InputError

KINDS = [kind for kind in vars(destinations).values() if isinstance(kind, Kind)]
FOREIGN = {
    ".json": b'{"name": "my-package", "version": "1.0"}',
    ".csv": b"release,size\n0,1\n",
    ".html": b"<!doctype html>\n<title>My home page</title>",
    ".pdf": b"%PDF-1.5\n%\xd0\xd4\xc5\xd8\n/Producer (Matplotlib pdf backend)",
    ".png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    ".svg": b'<?xml version="1.0"?>\n<svg/>',
}


@pytest.mark.parametrize(("kind", "suffix"), [(kind, end) for kind in KINDS for end in (*kind.suffixes, "")])
def test_no_kind_replaces_a_file_of_the_users(tmp_path, kind, suffix):
    (path := tmp_path / f"mine{suffix}").write_bytes(FOREIGN.get(suffix, b"my notes\non two lines"))
    with pytest.raises(InputError, match=f"would overwrite a file that is not {kind.name}"):
        require_destination(path, kind)


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("mine.proof", None, CERTIFICATE),
        ("paper.tex", None, PAGE),
        ("notes", "my notes", CERTIFICATE),
        ("paper.tex", "my notes", LATEX),
        ("mine.v", "Check nat.", COQ),
        ("jobs.json", '{"version": 1, "jobs": []}', CERTIFICATE),
        ("jobs.json", '{"jobs": []}', TRACE),
        ("plan.json", '{"jobs": [], "schedule": []}', INSTANCE),
        ("proof.json", '{"format":"deltaphi-certificate"}', INSTANCE),
    ],
)
def test_another_kinds_file_or_suffix_is_refused(tmp_path, name, content, kind):
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=kind.name):
        require_destination(tmp_path / name, kind)


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("proof.out", '{"format":"deltaphi-certificate"}', CERTIFICATE),
        ("jobs.json", '{"version": 1, "jobs": []}', INSTANCE),
        ("found.proof", "# Found.\n\n  # By search.\ntheorem t", PROOF),
        ("page", "", PAGE),
        ("page.html", "to be written", PAGE),
    ],
)
def test_a_file_of_the_same_kind_or_with_nothing_to_lose_may_be_replaced(tmp_path, name, content, kind):
    (tmp_path / name).write_text(content)
    assert require_destination(tmp_path / name, kind) is None


def test_what_was_written_once_may_be_written_again(tmp_path):
    from matplotlib.figure import Figure

    for suffix in PLOT.suffixes:
        Figure(figsize=(1, 1)).savefig(image := BytesIO(), format=suffix[1:])
        (path := tmp_path / f"plot{suffix}").write_bytes(image.getvalue())
        require_destination(path, PLOT)
    for suffix in TRACE.suffixes:
        write_trace(path := tmp_path / f"trace{suffix}", [])
        require_destination(path, TRACE)
    assert write_vectors(tmp_path, ["halving"]) == write_vectors(tmp_path, ["halving"])


@pytest.mark.parametrize("name", ["schema.json", "halving.json"])
def test_vectors_spare_the_other_files_of_their_folder(tmp_path, name):
    (tmp_path / name).write_bytes(FOREIGN[".json"])
    with pytest.raises(InputError, match="would overwrite"):
        write_vectors(tmp_path, ["halving"])
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [FOREIGN[".json"]]


def test_an_input_or_another_output_is_refused_under_any_name(tmp_path):
    (mine := tmp_path / "mine.json").write_text('{"jobs": []}')
    os.link(mine, tmp_path / "link.json")
    (tmp_path / "folder").mkdir()
    for path, other in ((tmp_path / "link.json", mine), (tmp_path / "new", tmp_path / "folder/../new")):
        with pytest.raises(InputError, match="would overwrite the input or another output"):
            require_destination(path, INSTANCE, None, other)
