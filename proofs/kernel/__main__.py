"""`python -m deltaphi.proofs.kernel CERTIFICATE...` checks certificates and prints what they prove."""

import argparse
import signal
import sys
from pathlib import Path

from deltaphi.proofs.kernel.certificate import check_file
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.printing import show_statement


def main() -> int:
    """Exit 0 if every certificate is accepted, 1 if one is rejected, and 2 if one cannot be read."""
    parser = argparse.ArgumentParser(prog="python -m deltaphi.proofs.kernel", description=main.__doc__)
    parser.add_argument("certificates", nargs="+", type=Path, metavar="CERTIFICATE")
    status = 0
    for path in parser.parse_args().certificates:
        try:
            statements = check_file(path)
        except Rejected as error:
            print(f"{path}: rejected: {error}", file=sys.stderr)
            status = max(status, 1)
        except OSError as error:
            print(f"{path}: {error.strerror}", file=sys.stderr)
            status = 2
        else:
            text, encoding = show_statement(statements[-1]), sys.stdout.encoding
            print(text.encode(encoding, "backslashreplace").decode(encoding))
    return status


if __name__ == "__main__":
    for name in ("SIGINT", "SIGPIPE"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    sys.exit(main())
