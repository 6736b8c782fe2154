"""All that people have said about the script's lines: in the corrections file, and in the game's own files."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rentl_core import findings
from rentl_core.agents.setup import Corrected
from rentl_core.state.corrected import Placed, serves_all_equals
from rentl_core.state.existing import Existing
from rentl_core.state.identity import is_similar
from rentl_schemas.findings import Finding
from rentl_schemas.lines import Line
from rentl_schemas.review import FiledCorrection

IsMachineMade = Callable[[str, int, str], bool]
"""Given a language, a line's key and a text. An export that was copied into the game is not people's work."""


class Said(NamedTuple):
    """About one line in one language."""

    corrected: Corrected | None
    entries: tuple[FiledCorrection, ...] = ()
    """If one of them is `corrected`, it comes first."""
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class People:
    placed: Placed
    existing: dict[str, list[Existing]]
    said: dict[str, dict[int, Said]]
    """By language and line key. A translation that is in the game's file, and fits its line, needs none."""
    newly_removed: list[str]
    """The language of each translation that was taken out of the game's files since the last run."""

    def corrected(self) -> dict[str, dict[int, Corrected]]:
        return {
            language: {key: each.corrected for key, each in said.items() if each.corrected}
            for language, said in self.said.items()
        }

    def warnings(self, languages: Sequence[str]) -> Iterator[str]:
        if orphans := [each for each in self.placed.orphans if each.language in languages]:
            counts = _counted((each.language for each in orphans), languages)
            yield f"Corrections that match no line: {counts}, such as that for {orphans[0].source!r}. They are kept."

    def concerns(self, languages: Sequence[str]) -> Iterator[str]:
        listed = "`rentl review export --findings` lists them."
        if counts := _counted((each.language for each in self.placed.newly_orphaned), languages):
            yield f"Corrections whose line has left the script: {counts}."
        if counts := _counted(self.newly_removed, languages):
            yield f"People's translations that the game's files have lost, and a model redoes: {counts}. {listed}"
        disputed = (
            language
            for language, said in self.said.items()
            for each in said.values()
            if each.findings and any(finding.check == findings.CONFLICT for finding in each.findings)
        )
        if counts := _counted(disputed, languages):
            yield f"Lines with conflicting corrections: {counts}. {listed}"


def hear(
    script: Mapping[int, Line],
    placed: Placed,
    before: Mapping[str, Sequence[Existing]],
    now: Mapping[str, Sequence[Existing]],
    is_machine_made: IsMachineMade,
) -> People:
    people = People(placed, {language: list(each) for language, each in before.items()}, {}, [])
    for language, followed in now.items():
        known = {(each.text, each.made_for, each.place) for each in before.get(language, ()) if not each.is_plain}
        kept = people.existing[language] = []
        said = people.said[language] = {}
        entries = placed.by_language.get(language, {})
        for each in followed:
            is_news = not each.is_plain and (each.text, each.made_for, each.place) not in known
            if is_news and is_machine_made(language, each.key, each.text):
                kept += [each._replace(made_for=None)] if each.place == "file" else []
                continue
            kept.append(each)
            if not each.is_plain and (line := script.get(each.key)):
                said[each.key] = _from_file(each, line)
                if is_news and each.place == "removed" and each.key not in entries and not line.earlier:
                    people.newly_removed.append(language)
        for key, own in entries.items():
            in_file = (script[key].existing or {}).get(language)
            if in_file is not None and (_has_seen(own, in_file) or is_machine_made(language, key, in_file)):
                in_file = None
            said[key] = _from_entries(own, script[key], in_file, said.get(key))
    return people


def _from_file(existing: Existing, line: Line) -> Said:
    if existing.place == "removed":
        return Said(None, findings=(findings.replaced(existing.text),))
    return Said(_corrected(existing.text, existing.made_for or line.text, line, in_file=existing.place == "file"))


def _from_entries(entries: list[FiledCorrection], line: Line, in_file: str | None, otherwise: Said | None) -> Said:
    comments = tuple(findings.comment(entry) for entry in entries if entry.kind == "comment")
    in_force = _in_force([entry for entry in entries if entry.kind != "comment"], line)
    if not in_force:
        otherwise = otherwise or Said(None)
        return Said(otherwise.corrected, tuple(entries), otherwise.findings + comments)
    used = in_force[-1]
    others = [entry for entry in in_force if entry.text != used.text]
    found = [findings.conflict(used, others)] if others else []
    found += [] if in_file is None else [findings.conflict_with_file(used, in_file)]
    corrected = _corrected(used.text, used.source, line, other_mouth=not _fits(used, line))
    return Said(corrected, (used, *(entry for entry in entries if entry is not used)), (*found, *comments))


def _in_force(entries: list[FiledCorrection], line: Line) -> list[FiledCorrection]:
    """Those that no other has overruled. The last is the one to use: a correction before an approval."""
    if len(entries) < 2:
        return entries
    entries = [entry for entry in entries if not serves_all_equals(entry)] or entries
    entries = [entry for entry in entries if _fits(entry, line)] or entries
    # Two that overrule each other both stand.
    entries = [
        entry
        for entry in entries
        if not any(entry.text in other.replaces and other.text not in entry.replaces for other in entries)
    ] or entries
    return sorted(entries, key=lambda entry: entry.kind == "correction")


def _fits(entry: FiledCorrection, line: Line) -> bool:
    return entry.source == line.text and entry.speaker in (None, line.speaker)


def _has_seen(entries: Sequence[FiledCorrection], text: str) -> bool:
    """Writing a text into the game may have changed its spacing."""
    seen = (each for entry in entries for each in (entry.text, *entry.replaces))
    return any(each == text or each.split() == text.split() for each in seen)


def _corrected(text: str, made_for: str, line: Line, *, in_file: bool = False, other_mouth: bool = False) -> Corrected:
    if made_for == line.text:
        return Corrected(text=text, source_changed=other_mouth)
    is_replaced = not in_file and not is_similar(made_for, line.text, loosely=True)
    return Corrected(text=text, source_changed=True, source_replaced=is_replaced, made_for=made_for, in_file=in_file)


def _counted(found: Iterable[str], languages: Sequence[str]) -> str:
    counts = Counter(found)
    return ", ".join(f"{counts[language]:,} in {language}" for language in languages if counts[language])
