"""What the certificates of all optima share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from deltaphi.reference.display import fields
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.optima.errors import CertificateError

VERSION = 1


class Certificate(ABC):
    """Evidence for an offline optimum: a solution, and a bound that no solution can beat.

    `kind` names the subclass in JSON.
    """

    kind: ClassVar[str]

    @abstractmethod
    def check(self, instance: Any) -> Enclosure:
        """The bounds on the optimum that this proves, or a CertificateError."""

    def with_solution(self, decisions: Sequence[Any]) -> Self:
        """A copy with a run's decisions as its solution. By default the certificate is returned unchanged."""
        return self

    @property
    @abstractmethod
    def summary(self) -> str:
        """What it consists of, in a few words."""

    @abstractmethod
    def to_json(self) -> dict[str, object]:
        """Its own keys. Indices are numbers, and amounts are strings."""

    @classmethod
    @abstractmethod
    def from_json(cls, value: Any) -> Self:
        """The certificate that `to_json` wrote."""


@dataclass(frozen=True)
class Optimum:
    """Bounds on the optimum, and the checked certificate, whose solution attains the worse of them."""

    value: Enclosure
    certificate: Certificate
    skipped: int = 0
    instance: Instance | None = field(default=None, compare=False, repr=False)

    @classmethod
    def shown_by(cls, instance: Instance, certificate: Certificate) -> "Optimum":
        """Check a certificate on an instance, and return the bounds that it proves."""
        return cls(certificate.check(instance), certificate, len(instance.skipped))

    def tightened(self, instance: Instance, decisions: Sequence[Any]) -> "Optimum":
        """The bounds that a run's decisions give, if they are a solution and better than the search's."""
        certificate = self.certificate.with_solution(decisions)
        if certificate is self.certificate:
            return self
        try:
            value = certificate.check(instance)
        except CertificateError:
            # A run under a budget may cover each element only in part.
            return self
        return replace(self, value=value, certificate=certificate) if value.upper < self.value.upper else self

    def to_json(self) -> dict[str, object]:
        """The result as `deltaphi optimum --json` prints it."""
        certificate = certificate_to_json(self.certificate)
        read = None if self.instance is None else self.instance.as_read()
        return {
            "optimum": self.value.to_json(),
            "certificate": certificate,
            "skipped": self.skipped,
            "read": read,
        }

    def _repr_html_(self) -> str:
        return fields({"optimum": self.value, "checked by": type(self.certificate).__name__})


def certificate_to_json(certificate: Certificate) -> dict[str, object]:
    """Return the certificate as JSON values."""
    return {"version": VERSION, "kind": certificate.kind, **certificate.to_json()}
