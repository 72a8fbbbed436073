"""Offline optima. Searches are untrusted: every value reported is what a checker read off a certificate."""

from deltaphi.reference.optima.certificates import (
    Certificate,
    certificate_from_json,
    certificate_to_json,
    check_optimum,
)
from deltaphi.reference.optima.cover import CoverCertificate
from deltaphi.reference.optima.errors import CertificateError
from deltaphi.reference.optima.experts import ExpertCertificate
from deltaphi.reference.optima.flow_time import FlowTimeCertificate
from deltaphi.reference.optima.makespan import MakespanCertificate
from deltaphi.reference.optima.solving import Optimum, optimum

__all__ = [
    "Certificate",
    "CertificateError",
    "CoverCertificate",
    "ExpertCertificate",
    "FlowTimeCertificate",
    "MakespanCertificate",
    "Optimum",
    "certificate_from_json",
    "certificate_to_json",
    "check_optimum",
    "optimum",
]
