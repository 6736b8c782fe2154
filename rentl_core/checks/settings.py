"""Which checks the config asks for: `[checks.<id>]`, over the qa phase's `parameters.deterministic` of rentl 0.1."""

from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import BaseModel, Field, JsonValue, ValidationError

from rentl_core.checks.base import CHECKS
from rentl_core.errors import ConfigError, InvalidInput, did_you_mean
from rentl_schemas.base import Settings
from rentl_schemas.config import Config
from rentl_schemas.config.quality import SeverityName
from rentl_schemas.errors import ErrorDetails
from rentl_schemas.findings import Severity
from rentl_schemas.phases import Phase

Model = TypeVar("Model", bound=BaseModel)

_LISTED_AT = "pipeline.phases.qa.parameters.deterministic"


@dataclass(frozen=True)
class Wanted:
    id: str
    setting: str
    """Where the config gives the parameters, for errors."""
    severity: Severity | None = None
    parameters: dict[str, JsonValue] = field(default_factory=dict[str, JsonValue])


class _ListedCheck(Settings):
    check_name: str
    enabled: bool = True
    severity: SeverityName | None = None
    parameters: dict[str, JsonValue] | None = None


class _Listing(Settings):
    enabled: bool = True
    checks: list[JsonValue] = Field(default_factory=list[JsonValue])


def wanted_checks(config: Config) -> list[Wanted]:
    """In the order of their ids. A check that is turned off is never imported."""
    listing = validated(_Listing, config.phase(Phase.QA).parameters.get("deterministic", {}), _LISTED_AT)
    listed = [validated(_ListedCheck, entry, f"{_LISTED_AT}.checks") for entry in listing.checks]
    named = [(entry.check_name, _LISTED_AT) for entry in listed] + [(name, "[checks]") for name in config.checks]
    known = CHECKS.names()
    for name, setting in named:
        if name not in known:
            details = ErrorDetails(field=setting, provided=name, valid_options=known)
            raise ConfigError(f"{setting} names no known check: {name!r}.", did_you_mean(name, known), details=details)

    wanted: list[Wanted] = []
    for name in known:
        entries = [entry for entry in listed if entry.check_name == name]
        live = [
            Wanted(name, f"{_LISTED_AT}.checks.{name}.parameters", entry.severity, entry.parameters or {})
            for entry in entries
            if entry.enabled and listing.enabled
        ]
        bare = Wanted(name, f"checks.{name}")
        if (own := config.checks.get(name)) is not None:
            wanted += [
                Wanted(name, bare.setting, own.severity or base.severity, base.parameters | (own.model_extra or {}))
                for base in live or [bare]
                if own.enabled
            ]
        elif entries or not listing.enabled:
            wanted += live
        elif CHECKS.load(name).on_by_default():
            wanted.append(bare)
    return wanted


def validated(model: type[Model], given: JsonValue, setting: str) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        faults = error.errors()
        # A misspelt key also leaves the right one missing, and only the first is worth telling.
        for fault in faults:
            if fault["type"] == "extra_forbidden":
                key = str(fault["loc"][-1])
                raise InvalidInput(
                    f"{setting} has no setting {key!r}.",
                    did_you_mean(key, {*model.model_fields, "enabled", "severity"}),
                    details=ErrorDetails(field=f"{setting}.{key}"),
                ) from None
        told = [
            f"{'.'.join(map(str, (setting, *fault['loc'])))}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in faults
        ]
        raise InvalidInput(
            f"{'; '.join(told)}.", "Mend it in the config.", details=ErrorDetails(field=setting)
        ) from None
