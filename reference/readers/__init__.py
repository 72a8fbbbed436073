"""Instance files: JSON, CSV and the published text layouts."""

from deltaphi.reference.readers.json_instances import instance_from_json, instance_to_json, write_instance
from deltaphi.reference.readers.options import Format, Missing, ReadOptions
from deltaphi.reference.readers.reading import read_instance

__all__ = [
    "Format",
    "Missing",
    "ReadOptions",
    "instance_from_json",
    "instance_to_json",
    "read_instance",
    "write_instance",
]
