"""Each sample, as other systems and hurried people save it."""

from pathlib import Path

import pytest

from deltaphi.reference.errors import InputError

SAMPLES = Path(__file__).parents[3] / "examples" / "instances"
PUBLISHED = ["rail.txt", "steiner.txt", "scp.txt", "matrix.txt"]
PAGING = {"problem": "paging", "fields": {"cache": 2}}
HARMLESS = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "no last break": str.rstrip,
    "spaces": lambda text: text.replace("\n", " \n") + "  \n\n",
}


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
def test_line_ends_and_spaces_change_no_sample(read, name):
    text, problem = (SAMPLES / name).read_text(), PAGING if name == "pages.txt" else {}
    for change in HARMLESS.values():
        assert read(change(text), name, **problem) == read(text, name, **problem)


@pytest.mark.parametrize("name", PUBLISHED)
def test_comments_above_a_published_layout_are_skipped(read, name):
    text = (SAMPLES / name).read_text()
    assert read(f"# From a paper, 2021\n#\n{text}", name) == read(text, name)


@pytest.mark.parametrize("name", PUBLISHED)
@pytest.mark.parametrize("line", ['"{}"', "{},"])
@pytest.mark.parametrize("title", ["", "My results\n"])
def test_a_published_layout_from_a_spreadsheet_is_no_table_of_one_machine(read, name, line, title):
    lines = map(line.format, (SAMPLES / name).read_text().splitlines())
    with pytest.raises(InputError, match="seems to be of a published layout"):
        read(title + "\n".join(lines), name)


@pytest.mark.parametrize("stray", ["NaN", "#N/A", "#DIV/0!", "```", "2.0", "\uff12"])
def test_a_stray_cell_is_no_further_page(read, stray):
    with pytest.raises(InputError, match=r"line 4: .*(may be no request|may be one item or two)"):
        read(f"1\n2\n3\n{stray}\n1\n", **PAGING)


@pytest.mark.parametrize("item", ["ff", "1e5", "2.5", "#12"])
def test_other_labels_may_stand_among_numbers(read, item):
    assert read(f"1\n100000\n2\n{item}\n1\n", **PAGING).requests[3] == item
