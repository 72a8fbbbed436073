"""The instance of a problem that is defined by its methods: a setting, and requests."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from deltaphi.reference.display import counted
from deltaphi.reference.errors import InputError, InstanceError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.problem import Problem
from deltaphi.reference.readers.json_fields import check_keys, json_list
from deltaphi.reference.rules import Rules, check_definition
from deltaphi.reference.settings import fields_of, make_setting, setting_to_json
from deltaphi.reference.values import describe, frozen, kind_of, show_value, value_to_json


@dataclass(frozen=True, init=False)
class RequestInstance(Instance):
    """A setting and a sequence of requests, such as `RequestInstance(Paging(cache=2), ["a", "b", "a"])`."""

    json_key = "requests"
    contents = "a setting and requests"

    setting: Problem
    requests: tuple[Any, ...]

    def __init__(self, setting: Problem, requests: Iterable[object]) -> None:
        if not isinstance(setting, Problem) or setting.parts is not None:
            raise InputError(
                f"a setting is a problem with its fields, and with requests, not {describe(setting)}"
            )
        check_definition(type(setting))
        domain = Rules(setting).requests
        read: list[Any] = []
        try:
            read.extend(map(domain.read, requests))
        except InputError as error:
            raise InstanceError(str(error), "requests", len(read)) from None
        vars(self).update(setting=setting, requests=tuple(read))

    @property
    def problem(self) -> type[Problem]:
        return type(self.setting)

    def __len__(self) -> int:
        return len(self.requests)

    @property
    def size(self) -> str:
        fields = {name: value for name, value in fields_of(self.setting).items() if value is not None}
        setting = [f"{name} {_brief(value)}" for name, value in fields.items()]
        return ", ".join([counted(len(self), "request"), *setting])

    @property
    def objective(self) -> str:
        best = "greatest gain" if self.setting.maximise else "least cost"
        if self.setting.by_regret:
            best += " of a fixed decision"
        return f"{best} on {self.size}"

    def to_json(self) -> dict[str, Any]:
        return {"setting": setting_to_json(self.setting), "requests": value_to_json(self.requests)}

    @classmethod
    def for_problem(
        cls, value: dict[str, Any], problem: type[Problem], fields: Mapping[str, object]
    ) -> "RequestInstance":
        """The instance that a JSON object describes. `fields` win over its setting."""
        check_keys(value, {"requests"}, {"setting"})
        if not isinstance(stated := value.get("setting", {}), dict):
            raise InputError(f"setting: expected an object, not {kind_of(stated)}")
        return cls(make_setting(problem, {**stated, **fields}), json_list(value["requests"], "requests"))


def _brief(value: object) -> str:
    text = show_value(frozen(value))
    return text if len(text) <= 60 else f"{text[:57]}..."
