import json
import sys

import pytest

from deltaphi.adversaries import read_schedule
from deltaphi.porting import Port, read_cases
from deltaphi.reference import FlowTimeInstance, InputError, run
from deltaphi.reference.optima import CertificateError, certificate_from_json, certificate_to_json, optimum

JOBS = FlowTimeInstance([0], [1])
SCHEDULE = '{"jobs": [{"release": 0, "size": 1}], "schedule": [{"job": 0, "start": 0, "end": 5, "end": 1}]}'
VECTORS = '{"format": "deltaphi-vectors", "version": 1, "cases": [], "cas\\u0065s": []}'
PORT = """
input(); print('{"protocol": 1, "algorithms": ["srpt"]}', flush=True)
input(); print('{"shares": {"0": "1", "0": "0"}}', flush=True)
input()
"""


@pytest.mark.parametrize(("read", "text"), [(read_schedule, SCHEDULE), (read_cases, VECTORS)])
def test_a_file_with_a_repeated_key_is_refused(tmp_path, read, text):
    (tmp_path / "file.json").write_text(text)
    with pytest.raises(InputError, match=r"file\.json: the key '\w+' appears twice"):
        read(tmp_path / "file.json")


def test_a_reply_with_a_repeated_key_is_refused():
    refused = pytest.raises(InputError, match="the key '0' appears twice")
    with Port([sys.executable, "-c", PORT], timeout=600) as port, refused:
        run(port.playing("srpt"), JOBS)


def test_a_certificate_with_a_repeated_key_is_refused():
    certificate = optimum(JOBS).certificate
    text = json.dumps(certificate_to_json(certificate))
    assert certificate_from_json(text) == certificate
    with pytest.raises(CertificateError, match="the key 'kind' appears twice"):
        certificate_from_json(text.replace("{", '{"kind": "makespan", ', 1))
