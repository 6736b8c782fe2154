"""Builds a project's checks and runs them."""

from collections.abc import Collection, Iterator

from rentl_core.checks.base import CHECKS, Check, Subject
from rentl_core.checks.settings import validated, wanted_checks
from rentl_core.errors import ConfigError, RentlError, did_you_mean
from rentl_core.project import Project
from rentl_schemas.checks import CheckSetup, CheckSpec
from rentl_schemas.findings import Finding

__all__ = ["CheckSetup", "CheckSuite", "default_setup", "prepare_checks"]

RULES_VERSION = 1
"""Raise it when something that several checks share changes, such as term matching."""


def prepare_checks(project: Project) -> CheckSetup:
    """Blocking, since checks may read files."""
    specs: list[CheckSpec] = []
    targets = project.config.target_languages
    for wanted in wanted_checks(project.config):
        kind = CHECKS.load(wanted.id)
        parameters = validated(kind.Parameters, wanted.parameters, wanted.setting)
        for language in parameters.languages:
            if language not in targets:
                message = f"{wanted.setting}.languages names {language!r}, which is not a target language."
                raise ConfigError(message, did_you_mean(language, targets))
        try:
            spec = CheckSpec(
                id=wanted.id,
                version=kind.version,
                severity=wanted.severity,
                parameters=parameters.model_dump(mode="json"),
                prepared=kind(parameters).prepare(project),
            )
        except RentlError:
            raise
        except Exception as error:
            raise _failure(wanted.id, "while it was being set up", error) from error
        specs.append(spec)
    return CheckSetup(rules_version=RULES_VERSION, checks=specs)


def default_setup() -> CheckSetup:
    """The checks of a project that configures none."""
    kinds = {name: CHECKS.load(name) for name in CHECKS.names()}
    specs = [CheckSpec(id=name, version=kind.version) for name, kind in kinds.items() if kind.on_by_default()]
    return CheckSetup(rules_version=RULES_VERSION, checks=specs)


class CheckSuite:
    def __init__(self, setup: CheckSetup, only: Collection[str] | None = None) -> None:
        self._checks = [(spec, _build(spec)) for spec in setup.checks if only is None or spec.id in only]
        self._by_language: dict[str, list[tuple[CheckSpec, Check]]] = {}

    def inspect(self, subject: Subject) -> list[Finding]:
        findings: list[Finding] = []
        for spec, check in self._checks_for(subject.target_language):
            try:
                for finding in check.inspect(subject):
                    findings.append(finding.model_copy(update={"severity": spec.severity or finding.severity}))
            except Exception as error:
                raise _failure(spec.id, f"on line {subject.line.line_id}", error) from error
        return findings

    def mends(self, subject: Subject) -> Iterator[str]:
        """Each check's own mend of the translation, where it has one."""
        for spec, check in self._checks_for(subject.target_language):
            try:
                mended = check.mend(subject)
            except Exception as error:
                raise _failure(spec.id, f"on line {subject.line.line_id}", error) from error
            if mended != subject.target:
                yield mended

    def _checks_for(self, language: str) -> list[tuple[CheckSpec, Check]]:
        if language not in self._by_language:
            self._by_language[language] = [
                (spec, check) for spec, check in self._checks if language in (check.parameters.languages or [language])
            ]
        return self._by_language[language]


def _build(spec: CheckSpec) -> Check:
    kind = CHECKS.load(spec.id)
    try:
        return kind(kind.Parameters.model_validate(spec.parameters, strict=False), spec.prepared)
    except Exception as error:
        raise _failure(spec.id, "while it was being set up", error) from error


def _failure(check: str, when: str, error: Exception) -> ConfigError:
    return ConfigError(
        f"The check {check!r} failed {when}: {type(error).__name__}: {error}.",
        f"Tell its author, and meanwhile set enabled = false under [checks.{check}].",
    )
