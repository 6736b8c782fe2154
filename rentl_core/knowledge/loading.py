"""Reads all that `[knowledge]` names."""

import re
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager

from rentl_core.errors import ConfigError, InvalidInput
from rentl_core.files.decoding import decode
from rentl_core.files.errors import BadFile
from rentl_core.files.limits import read_bytes
from rentl_core.knowledge.cast import Cast, cast_layout, filled_in
from rentl_core.knowledge.entries import Layout, is_blank, read_entries
from rentl_core.knowledge.glossary import Glossary, glossary_layout
from rentl_core.knowledge.proposals import Proposals, read_proposals
from rentl_core.knowledge.scripts import key_of
from rentl_core.project import Project
from rentl_schemas.errors import ErrorDetails
from rentl_schemas.knowledge import Character, Knowledge, Term
from rentl_schemas.lines import Problem

_COMMENT = re.compile(r"<!--.*?(?:-->|(\Z))", re.DOTALL)


def load_knowledge(project: Project) -> Knowledge:
    """Blocking. Raises `ConfigError` for a missing file, and `InvalidInput` with every bad row of every file."""
    problems: list[Problem] = []
    synopses = _texts(project, "synopsis", problems)
    style_guides = _texts(project, "style_guide", problems)
    glossary = Glossary()
    cast = Cast(glossary)
    _read_tables(project, "glossary", glossary_layout, glossary, problems)
    _read_tables(project, "characters", cast_layout, cast, problems)
    proposals = Proposals()
    with _noting(problems):
        proposals = read_proposals(project)
    if problems := [*problems, *glossary.problems, *cast.problems, *proposals.problems]:
        problems.sort(key=lambda problem: (problem.file, problem.row or 0))
        count = "a problem" if len(problems) == 1 else f"{len(problems):,} problems"
        files = ", ".join(dict.fromkeys(problem.file for problem in problems))
        raise InvalidInput(f"Found {count} in {files}.", "Mend what is listed and run again.", problems=problems)
    terms = _with_proposed_terms(glossary.terms, proposals, project.config.target_languages)
    return Knowledge(
        synopsis="\n\n".join(dict.fromkeys(synopses.values())),
        style_guides=style_guides,
        characters=_named(_with_proposed_characters(cast.characters, proposals), terms),
        terms=terms,
    )


def _files(project: Project, key: str) -> Iterator[tuple[str, bytes, list[str]]]:
    """The name and content of each file of a setting, and the languages that it serves."""
    pattern: str | None = getattr(project.config.knowledge, key)
    languages_by_name: dict[str, list[str]] = {}
    for language in project.config.target_languages:
        if pattern:
            languages_by_name.setdefault(pattern.replace("{language}", language), []).append(language)
    for name, languages in languages_by_name.items():
        path = project.resolve(name, f"knowledge.{key}")
        if not path.is_file():
            raise ConfigError(
                f"knowledge.{key} names {name}, but there is no such file in {project.workspace}.",
                "Create it (it may be empty), mend the path, or remove the setting.",
                details=ErrorDetails(field=f"knowledge.{key}", provided=name),
            )
        yield name, read_bytes(path), languages


def _texts(project: Project, key: str, problems: list[Problem]) -> dict[str, str]:
    """By language, without comments. A file that has nothing else is left out."""
    texts: dict[str, str] = {}
    for name, data, languages in _files(project, key):
        with _noting(problems):
            # Line ends are evened out, or a checkout on Windows would outdate every translation.
            text = re.sub(
                r"\r\n?", "\n", decode(data, name, language=(project.config.source_language, *languages)).text
            )
            for comment in _COMMENT.finditer(text):
                if comment[1] is not None:
                    row = text.count("\n", 0, comment.start()) + 1
                    raise BadFile(name, "This comment is never closed.", "End it with -->.", row)
            if text := _COMMENT.sub("", text).strip():
                texts |= dict.fromkeys(languages, text)
    return texts


def _read_tables(
    project: Project,
    key: str,
    layout: Callable[[str, Sequence[str]], Layout],
    gatherer: Glossary | Cast,
    problems: list[Problem],
) -> None:
    for name, data, languages in _files(project, key):
        with _noting(problems):
            if not is_blank(data):
                gatherer.add_file(
                    read_entries(data, name, layout(project.config.source_language, languages)), languages
                )


@contextmanager
def _noting(problems: list[Problem]) -> Generator[None]:
    try:
        yield
    except BadFile as error:
        problems += error.info.problems or [error.problem]


def _with_proposed_terms(approved: list[Term], proposals: Proposals, languages: Sequence[str]) -> list[Term]:
    settled = {(term.language, key_of(term.term)) for term in approved if not term.speakers}
    return approved + [term for key, term in proposals.terms.items() if key not in settled and key[0] in languages]


def _with_proposed_characters(approved: list[Character], proposals: Proposals) -> list[Character]:
    known = {key_of(name) for character in approved for name in (character.name, *character.aliases)}
    completed = [filled_in(own, proposals.characters.get(key_of(own.name), own)) for own in approved]
    return completed + [character for key, character in proposals.characters.items() if key not in known]


def _named(characters: list[Character], terms: list[Term]) -> list[Character]:
    """Names are taken from the terms, so that a request never gives two for one character."""
    names: dict[str, dict[str, str]] = {key_of(character.name): {} for character in characters}
    for term in terms if names else ():
        if term.translation and not term.speakers and (own := names.get(key_of(term.term))) is not None:
            own.setdefault(term.language, term.translation)
    return [character.model_copy(update={"names": names[key_of(character.name)]}) for character in characters]
