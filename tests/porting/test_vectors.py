import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator, ValidationError

from deltaphi.porting import SPECIFIED, conform, read_cases, write_vectors
from deltaphi.porting.cases import cases_of
from deltaphi.reference import InputError

SAMPLE = Path(__file__).parent / "samples" / "vectors-1.json"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_vectors(tmp_path_factory.mktemp("vectors"))[0].parent


@pytest.fixture(scope="module")
def schema(folder):
    value = json.loads((folder / "schema.json").read_text())
    Draft202012Validator.check_schema(value)
    return Draft202012Validator(value)


def test_another_process_writes_the_same_bytes(folder, tmp_path, deltaphi):
    listed = json.loads(deltaphi("vectors", tmp_path / "new" / "folder", "--json").stdout)["files"]
    assert len(listed) == len(SPECIFIED) + 1
    for path in map(Path, listed):
        assert path.read_bytes() == (folder / path.name).read_bytes()


@pytest.mark.parametrize("algorithm", SPECIFIED)
def test_vectors_fit_the_schema_hold_no_float_and_read_back(folder, schema, algorithm):
    path = folder / f"{algorithm}.json"
    value = json.loads(path.read_text(), parse_float=pytest.fail)
    names = [case["name"] for case in value["cases"]]
    assert len(set(names)) == len(names)
    for case in value["cases"]:
        assert case["catches"]
        # The long cases repeat one step, and the validator is slow.
        del case["steps"][20:-5]
    schema.validate(value)
    assert [case.exchanges for case in read_cases(path)] == [case.exchanges for case in cases_of(algorithm)]


def test_the_schema_refuses_a_rational_that_is_not_a_string(schema):
    schema.validate(json.loads(SAMPLE.read_text()))
    with pytest.raises(ValidationError):
        schema.validate(json.loads(SAMPLE.read_text().replace('"time":"0"', '"time":0')))


def test_stored_vectors_of_version_1_still_open_and_run(javascript):
    cases = read_cases(SAMPLE)
    assert len({case.algorithm for case in cases}) == 11
    assert conform(javascript, cases=cases).passed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":2', "have version 2, and this release reads 1"),
        ('"vote":1', '"vote":0', "not those of the reference"),
        ('"algorithm":"srpt"', '"algorithm":"os:system"', "not loaded unless"),
        ('"speed":', '"seed":', "does not take seed"),
        ('"draw":"1/3"', '"draw":"3"', "a draw must be"),
        ('"cases":', '"case":', "not a file of vectors"),
        ('"time":"0"', '"time":"soon"', "is not a number"),
        ('"jobs":', '"jobs":' + "[" * 100_000, "not a file of vectors"),
    ],
    ids=lambda text: text[:20],
)
def test_a_changed_file_is_refused_with_the_cause(tmp_path, old, new, message):
    (path := tmp_path / "changed.json").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"changed.json: .*{message}"):
        read_cases(path)


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file: cannot make the folder"):
        write_vectors(tmp_path / "file")


def test_the_schema_lists_each_message_once(schema):
    kinds = [kind["$ref"] for kind in schema.schema["$defs"]["Step"]["properties"]["send"]["anyOf"]]
    assert kinds.count("#/$defs/Request") == 1
    assert len(set(kinds)) == len(kinds)
