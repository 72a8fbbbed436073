import pytest

from deltaphi.reference.readers import ReadOptions, read_instance


@pytest.fixture
def read(tmp_path):
    def read(text, name="input", problem=None, fields=None, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_instance(tmp_path / name, ReadOptions(**options), problem, fields)

    return read
