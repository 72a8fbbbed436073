"""Offline optima. Searches are untrusted: every value reported is what a checker read off a certificate."""

from typing import TYPE_CHECKING

from deltaphi.reference.lazy import lazily

if TYPE_CHECKING:
    from deltaphi.reference.optima.certificates import Certificate, Optimum, certificate_to_json
    from deltaphi.reference.optima.errors import CertificateError
    from deltaphi.reference.optima.solving import certificate_from_json, check_optimum, optimum
else:
    __getattr__ = lazily(__name__)

__all__ = [
    "Certificate",
    "CertificateError",
    "Optimum",
    "certificate_from_json",
    "certificate_to_json",
    "check_optimum",
    "optimum",
]
