"""Opening an instance file and telling its layout from its content."""

import gc
import gzip
import re
import zlib
from pathlib import Path

from deltaphi.reference.errors import InputError
from deltaphi.reference.files import read_text
from deltaphi.reference.instances import ExpertsInstance, Instance, LoadBalancingInstance
from deltaphi.reference.readers.csv_instances import read_csv
from deltaphi.reference.readers.json_instances import read_json
from deltaphi.reference.readers.options import Format, ReadOptions
from deltaphi.reference.readers.published import LAYOUTS, read_published
from deltaphi.reference.readers.swf import FIELDS, read_swf

MAX_BYTES = 128 * 2**20

_JSON = re.compile(r"\s*[{[]")
# A log starts with comments and then four numbers, or with a whole job that has an unknown field.
_COMMENTED_LOG = re.compile(r"(?:\s*+;[^\r\n]*+)++\s*+(?:[-+\d.]++[ \t]++){3}[-+\d]")
_BARE_LOG = re.compile(rf"\s*+(?=[^\r\n]*\s-1\s)(?:[-+\d.]++[ \t]++){{{FIELDS - 1}}}[-+\d]")
# A first line of numbers alone.
_NUMBERS = re.compile(r"\s*+(?:[-+.]?\d[-+\d.eE/]*+[ \t]*+)++(?:[\r\n]|$)")
_SUFFIXES = {".json": Format.JSON, ".csv": Format.CSV, ".tsv": Format.CSV, ".swf": Format.SWF}
_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods", ".numbers"}


def read_instance(
    path: Path | str, options: ReadOptions | None = None, problem: type[Instance] | None = None
) -> Instance:
    """Read an instance file, which is gzipped if its name ends in `.gz`.

    `problem` is the kind of instance that the caller wants. It settles a table that fits two layouts;
    a file that is plainly of another kind is still returned as what it is.
    """
    path, options = Path(path), options or ReadOptions()
    if options.machines is not None and options.machines < 1:
        raise InputError(f"--machines must be at least 1, not {options.machines}")
    if path.suffix.lower() in _WORKBOOKS:
        raise InputError(f"{path}: a workbook cannot be read; save the sheet as CSV, in UTF-8")
    zipped = path.suffix.lower() == ".gz"
    text = _unzip(path) if zipped else read_text(path, MAX_BYTES)
    # The collector would scan the growing rows over and over, and they hold no cycles.
    collecting = gc.isenabled()
    gc.disable()
    try:
        instance = _read(text, (Path(path.stem) if zipped else path).suffix.lower(), options, problem)
        _require_used(options, instance)
        return instance
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    finally:
        if collecting:
            gc.enable()


def _read(text: str, suffix: str, options: ReadOptions, problem: type[Instance] | None) -> Instance:
    if not text or text.isspace():
        raise InputError("the file is empty")
    if "\0" in text:
        raise InputError("the file is not UTF-8 text; save it as UTF-8")
    layout = options.format or _layout(text, suffix, options)
    if layout == Format.JSON:
        return read_json(text)
    if layout == Format.SWF:
        return read_swf(text)
    if layout is None or layout in LAYOUTS:
        return read_published(text, [layout] if layout else list(LAYOUTS), options.machines)
    return read_csv(text, options, problem)


def _require_used(options: ReadOptions, instance: Instance) -> None:
    """An option that played no part means that the file was not read as the user expects."""
    if options.machines is not None:
        if not isinstance(instance, LoadBalancingInstance):
            raise InputError("--machines is for times on machines, and this is another kind of instance")
        if instance.machines != options.machines:
            raise InputError(f"the file has {instance.machines} machines, not {options.machines}")
    if options.for_votes and not isinstance(instance, ExpertsInstance):
        raise InputError("--outcome, --yes and --missing are for votes, and this is another kind of instance")


def _layout(text: str, suffix: str, options: ReadOptions) -> Format | None:
    """Return the layout, or None for numbers alone, where only trying each layout can tell."""
    if _JSON.match(text) and suffix != ".csv":
        return Format.JSON
    if _COMMENTED_LOG.match(text) or _BARE_LOG.match(text):
        return Format.SWF
    if _NUMBERS.match(text):
        if options.machines is not None:
            return Format.MATRIX
        return _SUFFIXES.get(suffix)
    return _SUFFIXES.get(suffix, Format.CSV)


def _unzip(path: Path) -> str:
    try:
        with gzip.open(path) as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) <= MAX_BYTES:
            return data.decode("utf-8-sig")
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(
            f"{path}: {getattr(error, 'strerror', None) or f'not gzipped UTF-8 text: {error}'}"
        ) from None
    raise InputError(f"{path}: unzipped, the file is larger than the limit of {MAX_BYTES:,} bytes")
