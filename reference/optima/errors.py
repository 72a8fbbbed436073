"""The error that a wrong certificate raises."""


class CertificateError(ValueError):
    """A certificate that does not prove what it claims. The message says which condition fails."""


def require(condition: bool, failure: str) -> None:
    """Raise CertificateError with the message `failure` unless the condition holds."""
    if not condition:
        raise CertificateError(failure)
