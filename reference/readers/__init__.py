"""Instance files: JSON, CSV and the published text layouts."""

from typing import TYPE_CHECKING

from deltaphi.reference.lazy import lazily

if TYPE_CHECKING:
    from deltaphi.reference.readers.json_instances import instance_from_json, instance_to_json, write_instance
    from deltaphi.reference.readers.options import Format, Missing, ReadOptions
    from deltaphi.reference.readers.reading import read_instance
else:
    __getattr__ = lazily(__name__)

__all__ = [
    "Format",
    "Missing",
    "ReadOptions",
    "instance_from_json",
    "instance_to_json",
    "read_instance",
    "write_instance",
]
