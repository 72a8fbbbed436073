"""The library's calls work wherever Python runs. `samples/every_call.py` makes them."""

import shutil
import sys
from pathlib import Path

import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

CELL = Path(__file__).with_name("samples") / "every_call.py"

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="the example port needs Node.js")


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    """Runs a cell in a Jupyter kernel that has run `CELL`, and gives the cell's error, if any."""
    folder = tmp_path_factory.mktemp("kernel")
    manager = KernelManager(transport="ipc", ip=str(folder / "k"), connection_file=str(folder / "k.json"))
    manager._kernel_spec = KernelSpec(argv=[sys.executable, "-m", "ipykernel", "-f", "{connection_file}"])
    manager.start_kernel(cwd=CELL.parents[2])
    client = manager.client()
    client.start_channels()

    def execute(code):
        return client.execute_interactive(code, timeout=600)["content"].get("traceback")

    try:
        client.wait_for_ready(600)
        assert execute(CELL.read_text()) is None
        yield execute
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("host", ["in_threads()", "wrong_calls()", "in_a_pool('fork')"])
def test_every_call_works_in_a_notebook_in_its_threads_and_in_a_pool(notebook, host):
    assert notebook(f"assert not (wrong := {host}), wrong") is None
