import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
_PREFERENCES = {
    "browser.dom.window.dump.enabled": True,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}

pytestmark = pytest.mark.skipif(not FIREFOX and not os.environ.get("CI"), reason="firefox-esr is not on PATH")


def layout(html, folder, width):
    """What layout.js finds in Firefox, which Playwright cannot drive. So a copy of the page prints it."""
    measure = Path(__file__).with_name("layout.js").read_text()
    script = f"<script>dump('layout ' + JSON.stringify(({measure})()) + '\\n')</script>"
    opened = re.sub("<meta http-equiv[^>]*>", "", html).replace("<details", "<details open")
    page = folder / "page.html"
    page.write_text(f"{opened}<style>html {{ width: {width}px }}</style>{script}", encoding="utf-8")
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _PREFERENCES.items()]
    (folder / "user.js").write_text("".join(lines))
    command = [FIREFOX, "--headless", "--profile", folder, f"--window-size={width},800"]
    command += ["--screenshot", folder / "page.png", page.as_uri()]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    return json.loads(re.search("^layout (.*)", printed, re.MULTILINE)[1])


def test_formulas_with_sums_read_in_order_and_fit_a_phone(long_page, tmp_path):
    assert FIREFOX, "firefox-esr is not on PATH"
    found = layout(long_page.html, tmp_path, 390)
    assert found["broken"] > 10 and found["cut"] == found["disordered"] == []
