"""`glossary_curator`: fixes one rendering of each name and term before translation starts, so that shards agree."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Literal

from pydantic import JsonValue

from rentl_core.agents.base import LanguageView, ScriptView
from rentl_core.agents.cast import current_cast
from rentl_core.agents.cleaning import is_a_sentence
from rentl_core.agents.drafts import Draft, Item, Made, Unit
from rentl_core.agents.model_agent import ModelAgent, Wrong
from rentl_core.agents.profiles import BUILT_IN_PROFILES
from rentl_core.agents.replies import Entry, EntryList, storable
from rentl_core.fingerprints import fingerprint
from rentl_core.knowledge.loading import load_knowledge
from rentl_core.knowledge.proposals import add_proposals
from rentl_core.knowledge.recurring import is_pronoun, is_treated_as_name
from rentl_core.project import Project
from rentl_core.store.rows import Result
from rentl_schemas.base import Record
from rentl_schemas.knowledge import Character, Term
from rentl_schemas.lines import Line, LineKind
from rentl_schemas.phases import Phase

_EXAMPLES = 2
_LONGEST_EXAMPLE = 80
_LONGEST_RENDERING = 80
_SAYS, _USED_IN = "says", "used in"
_FILE_NAME = re.compile(r"_|\.(?:png|jpg|webp)$|[a-z]\d+ \(\d\)$")


class _Proposal(Entry):
    kind: Literal["name", "term", "ordinary"]
    translation: str = ""
    gender: str = ""
    speech: str = ""
    note: str = ""


_TERMS = EntryList("terms", _Proposal, '{"id":1,"kind":"name","translation":"...","gender":"","speech":"","note":""}')


class GlossaryCurator(ModelAgent):
    """Its lines are the script's speakers and recurring terms, in each language."""

    phase = Phase.CONTEXT
    profile_path = BUILT_IN_PROFILES / "context" / "glossary_curator.toml"
    works_on_script = False
    uses_phase_layer = False
    reply = _TERMS.shape
    layout = "A row is a number and a candidate. Examples follow under it."
    task = "Of {rows}, list only the names and terms, each with its rendering in {language}."
    lines_per_request = 30
    reply_share = 2
    _texts: Sequence[str] = ()
    """The script without markup, while it is at work: each candidate is searched for in all of it."""

    def own_drafts(self, state: ScriptView) -> dict[str, list[Draft]]:
        cast = current_cast(state)
        speakers = {name for name, _ in cast.speakers}
        # Sorted, so that a name and its longer forms meet in one request.
        candidates = sorted(text for text in speakers | dict(cast.terms).keys() if not is_pronoun(text))
        script = state.script
        self._texts = list(script.plain)
        if self.setup.config.phase(self.phase).parameters.get("names_only"):
            whole = ["\n".join(self._texts)]
            candidates = [text for text in candidates if text in speakers or is_treated_as_name(text, whole)]
        needed = [index for index in range(len(self._texts)) if state.is_needed(index) and state.is_selected(index)]
        names = {script.line(index).text for index, each in enumerate(script.traits) if each.kind is LineKind.NAME}
        # Where a format lists the names that players see, any other speaker is a label, such as a face's file.
        labels = {speaker for index in needed if (speaker := script.traits[index].speaker)}
        shown = labels & names if names else {label for label in labels if not _FILE_NAME.search(label)}
        in_use = "\n".join([*shown, *map(self._texts.__getitem__, needed)])

        def drafts_in(language: str) -> list[Draft]:
            known = {term.term for term in state.setup.knowledge.terms if term.language == language}
            drafts: list[Draft] = []
            for text in (text for text in candidates if text not in known and any(map(str.isalpha, text))):
                line = Line(line_id=text, text=text, kind=LineKind.NAME if text in speakers else LineKind.INTERFACE)
                # Lines of the script have positive keys.
                unit = Unit(len(drafts), -1 - abs(fingerprint(text)) // 2, line, state.markup_of(line))
                unit.needed = text in in_use
                drafts.append(Draft(unit, state.terms(language).matches(text, None)))
            return drafts

        return {language: drafts_in(language) for language in state.languages}

    def input_fingerprint(self, draft: Draft) -> int | None:
        return draft.unit.fingerprint

    def row(self, number: int, item: Item, lines: LanguageView) -> JsonValue:
        term, is_speaker = item.unit.line.text, item.unit.line.kind is LineKind.NAME
        texts = enumerate(zip(self._texts, lines.state.script.traits, strict=True))
        indexes = (index for index, (text, traits) in texts if (traits.speaker == term if is_speaker else term in text))
        holding = map(lines.state.units.__getitem__, indexes)
        found = (unit for unit in holding if not unit.kept_apart and unit.has_words)
        examples: JsonValue = [unit.plain[:_LONGEST_EXAMPLE] for unit in islice(found, _EXAMPLES)]
        return [number, "", term, {} if item.unit.kept_apart else {_SAYS if is_speaker else _USED_IN: examples}]

    def read(self, data: Mapping[str, JsonValue], items: Sequence[Item], lines: LanguageView) -> list[Made | Wrong]:
        answers = zip(items, _TERMS.by_line(data, len(items)), strict=True)
        return [_made(item.unit, entries, lines, self._texts) for item, entries in answers]

    def apply(self, draft: Draft, result: Result, lines: LanguageView) -> None:
        """Proposals reach the other agents through their file, where people can overrule them."""

    def conclude(self, state: ScriptView, project: Project) -> int:
        """Each proposal is written once, so that one that a user has deleted stays deleted."""
        assert state.store is not None
        self._texts = ()
        has_file = project.resolve(project.config.knowledge.proposals, "knowledge.proposals").exists()
        stored = state.store.written_proposals.all() if has_file else {}
        written = {language: set[int](json.loads(keys)) for language, keys in stored.items()}
        fresh: list[_Stored] = []
        for language in state.languages:
            newest = {result.key: result.data for result in state.store.results.of_kind(self.result_kind, language)}
            own = written.setdefault(language, set())
            fresh += (_Stored.model_validate_json(data) for key, data in newest.items() if data and key not in own)
            own.update(key for key, data in newest.items() if data)
        if fresh:
            characters = [each.character for each in fresh if each.character]
            add_proposals(project, [each.term for each in fresh], characters)
            keys = {language: json.dumps(sorted(own)) for language, own in written.items()}
            state.store.written_proposals.replace_all(keys)
            state.learn(load_knowledge(project))
        return 0


class _Stored(Record):
    term: Term
    character: Character | None = None


def _made(candidate: Unit, entries: list[_Proposal] | None, lines: LanguageView, texts: Sequence[str]) -> Made | Wrong:
    if entries is None:
        return Wrong('Its entry needs a "kind" of name or term.')
    if not entries or (entry := entries[0]).kind == "ordinary":
        return Made()
    text, language = candidate.line.text, lines.language
    rendering, gender, speech, note = (
        " ".join(storable(said).split()) for said in (entry.translation, entry.gender, entry.speech, entry.note)
    )
    if not rendering or len(rendering) > _LONGEST_RENDERING:
        return Wrong('Its "translation" must be one short rendering.')
    if is_a_sentence(rendering, text):
        return Made()
    speech = "" if speech in (_SAYS, _USED_IN, rendering, text) else speech
    is_name = entry.kind == "name"
    # Small models call every word a name.
    if is_name and candidate.line.kind is not LineKind.NAME:
        if rendering.islower():
            return Made()
        is_name = is_treated_as_name(text, texts)
    term = Term(term=text, language=language, translation=rendering, note=note or None, is_name=is_name, proposed=True)
    who = Character(name=text, names={language: rendering}, gender=gender or None, speech=speech or None, proposed=True)
    return Made(rendering, _Stored(term=term, character=who if is_name else None).model_dump_json(exclude_unset=True))
