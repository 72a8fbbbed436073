"""Opening an instance file and telling its layout from its content."""

import gc
import gzip
import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from deltaphi.reference.catalogue import find_problem, modules_named
from deltaphi.reference.errors import InputError, ProblemError
from deltaphi.reference.files import read_text
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.parts import all_parts, parts_of
from deltaphi.reference.problem import Problem
from deltaphi.reference.readers.columns import names_among
from deltaphi.reference.readers.headers import find_header
from deltaphi.reference.readers.json_instances import decode_json, instance_from_json
from deltaphi.reference.readers.layouts import Layout, NumbersLayout, TableLayout, TextLayout
from deltaphi.reference.readers.options import Format, ReadOptions
from deltaphi.reference.readers.published import MisfitError, Numbers
from deltaphi.reference.readers.table import Table, read_table, without_comments
from deltaphi.reference.settings import make_setting

MAX_BYTES = 128 * 2**20

_JSON = re.compile(r"\s*[{[]")
_OBJECT = re.compile(r'\s*{\s*"')
# A first line of numbers alone.
_NUMBERS = re.compile(r"\s*+(?:[-+.]?\d[-+\d.eE/]*+[ \t]*+)++(?:[\r\n]|$)")
_SPACED = re.compile(r"\s*+\d++ ++\d")  # How a published layout begins, and no table.
_TABLES = (".csv", ".tsv")
_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods", ".numbers"}


def read_instance(
    path: Path | str,
    options: ReadOptions | None = None,
    problem: type[Problem] | str | None = None,
    fields: Mapping[str, object] | None = None,
) -> Instance:
    """Read an instance file, which is gzipped if its name ends in `.gz`.

    A file of requests needs its `problem`, and `fields` of the setting win over the file's. For the other
    files `problem` settles a table that fits two layouts; one that is plainly of another kind is still
    returned as what it is.
    """
    path, options = Path(path), options or ReadOptions()
    problem = None if problem is None else find_problem(problem)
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
        suffix = (Path(path.stem) if zipped else path).suffix.lower()
        instance = _read(text, suffix, options, problem, fields or {})
        _require_used(options, instance)
        return instance
    except ProblemError:
        raise
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    finally:
        if collecting:
            gc.enable()


def _read(
    text: str, suffix: str, options: ReadOptions, problem: type[Problem] | None, fields: Mapping[str, object]
) -> Instance:
    if not text or text.isspace():
        raise InputError("the file is empty")
    if "\0" in text:
        raise InputError("the file is not UTF-8 text; save it as UTF-8")
    of_requests = problem is not None and problem.parts is None
    # A row of requests may begin with a bracket too.
    is_json = (_OBJECT if of_requests and suffix != ".json" else _JSON).match(text) and suffix != ".csv"
    if options.format == Format.JSON or (options.format is None and is_json):
        return instance_from_json(decode_json(text), problem, fields)
    if problem is not None and of_requests:
        from deltaphi.reference.readers.rows import read_requests

        return read_requests(text, suffix in _TABLES, options, make_setting(problem, fields))
    layouts = [layout for module in modules_named("reading") for layout in module.LAYOUTS]
    named = [layout for layout in layouts if layout.format == options.format]
    texts = [layout for layout in named or layouts if isinstance(layout, TextLayout)]
    tables = [layout for layout in named or layouts if isinstance(layout, TableLayout)]
    numbers = [layout for layout in named or layouts if isinstance(layout, NumbersLayout)]
    if suffix not in _TABLES and _SPACED.match(uncommented := without_comments(text)):
        text = uncommented
    if options.format is None:
        bare = _NUMBERS.match(text)
        if known := [layout for layout in texts if layout.recognises(text)]:
            return known[0].read(text)
        if bare and options.machines is not None:
            return _read_numbers(text, options, [each for each in numbers if each.format == Format.MATRIX])
        texts = [layout for layout in texts if layout.suffix == suffix]
        has_columns = options.columns is not None and bare and "\t" in bare.group()
        tables = tables if suffix in _TABLES or not bare or has_columns else []
    if texts and options.format != Format.CSV:
        return texts[0].read(text)
    if not tables:
        return _read_numbers(text, options, numbers)
    keys = {key for layout in layouts if isinstance(layout, TableLayout) for key in layout.keys(options)}
    wanted = () if problem is None else parts_of(problem).layouts
    table = read_table(text, partial(find_header, keys | names_among(options.columns)))
    return _read_table(table, options, tables, wanted).leaving_out(table.left_out)


def _read_numbers(text: str, options: ReadOptions, layouts: Sequence[NumbersLayout]) -> Instance:
    source = Numbers(text, options.machines)
    return _the_one_that_fits({layout.format: partial(layout.read, source) for layout in layouts})


def _read_table(
    table: Table, options: ReadOptions, layouts: Sequence[TableLayout], wanted: Sequence[Layout]
) -> Instance:
    if len(layouts) == 1:
        return layouts[0].read(table, options)
    marks = {layout: layout.marked(table, options) for layout in layouts if layout.marked is not None}
    marked = [layout for layout, mark in marks.items() if mark and mark == max(marks.values())]
    if len(marked) > 1:
        both = " and ".join(sorted(layout.format for layout in marked))
        raise InputError(f"the header fits both {both}; name one with --format")
    if chosen := marked or [layout for layout in layouts if layout in wanted]:
        return chosen[0].read(table, options)
    unmarked = [layout for layout in layouts if layout not in marks]
    readers = {layout.format: partial(layout.read, table, options) for layout in unmarked}
    return _the_one_that_fits(readers, ". If this is a table of votes, name its outcomes with --outcome")


def _the_one_that_fits(readers: Mapping[Format, Callable[[], Instance]], advice: str = "") -> Instance:
    """Try each layout. `advice` follows a fault that all of them find alike."""
    read: dict[Format, Instance] = {}
    faults: dict[Format, InputError] = {}
    for layout, reader in readers.items():
        try:
            read[layout] = reader()
        except InputError as error:
            faults[layout] = error
    if read:
        first, *others = read.values()
        if any(other != first for other in others):
            raise InputError(
                f"it fits both {' and '.join(read)}, with different meanings; name one with --format"
            )
        return first
    near = {layout: fault for layout, fault in faults.items() if not isinstance(fault, MisfitError)} or faults
    if len(near) == 1:
        ((layout, fault),) = near.items()
        raise InputError(f"{fault} (read as {layout})")
    if len(causes := set(map(str, near.values()))) == 1:
        cause = causes.pop()
        raise InputError(cause if "--columns" in cause else cause + advice)
    listed = "".join(f"\n  as {layout}: {fault}" for layout, fault in near.items())
    raise InputError(f"it fits no layout; --format names one{listed}")


def _require_used(options: ReadOptions, instance: Instance) -> None:
    """Refuse an option that played no part, since the file was then not read as the user expects."""
    for name in ("machines", "outcome", "yes", "missing"):
        if getattr(options, name) is not None and name not in instance.read_options:
            kind = next(parts.instance for parts in all_parts() if name in parts.instance.read_options)
            raise InputError(f"--{name} is for {kind.contents}, and this is another kind of instance")
    if options.columns is not None and instance.left_out is None:
        raise InputError("--columns is for a table, and this file is in another layout")
    if options.machines not in (None, found := getattr(instance, "machines", None)):
        raise InputError(f"the file has {found} machines, not {options.machines}")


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
