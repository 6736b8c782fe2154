"""Subtitles of cut-scenes: SRT, WebVTT, ASS and SSA."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from rentl_core.formats.base import SourceFile, Written
from rentl_core.formats.language_files import Family, families
from rentl_core.formats.searching import files_under
from rentl_core.formats.walking import Document, Walk, WalkingFormat
from rentl_schemas.lines import Problem, Script, Skipped

_DIALECTS = {"srt": "srt", "vtt": "vtt", "ass": "ass", "ssa": "ass"}
_NEWLINE = re.compile(r"\r\n?|\n")


class SubtitlesFormat(WalkingFormat):
    name = "subtitles"
    suffixes = tuple(f".{ending}" for ending in _DIALECTS)

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        folders = [path if game.is_file() else path.parent for path in files_under(game, cls.suffixes)]
        return Path(os.path.commonpath(folders)) if folders else None

    def read(self, files: Sequence[SourceFile]) -> Script:
        """A language that has its own file keeps it whole, since people cut and time their cues differently."""
        found, others = families([file.name for file in files], self.source_language)
        by_name = {family.source: family for family in found}
        script = super().read([file for file in files if file.name in by_name])
        lacking = {
            name: tuple(each for each in self.target_languages if not family.own(each))
            for name, family in by_name.items()
        }
        lines = [
            line.model_copy(update={"only_languages": needing}) if len(needing) < len(self.target_languages) else line
            for line in script.lines
            if (needing := lacking[line.file or ""])
        ]
        reason = f"It is no {self.source_language} file, and no translation of one."
        left = dict.fromkeys(others, reason) | {
            name: "It is translated already. Move it away to have a new one made."
            for family in found
            for name in filter(None, map(family.own, self.target_languages))
        }
        skipped = [Skipped(file=name, where="the whole file", text="", reason=why) for name, why in left.items()]
        mend = "Check project.languages.source_language."
        problems = [Problem(file=others[0], message=f"{reason} {mend}")] if others and not found else []
        return Script(lines=lines, skipped=[*script.skipped, *skipped], problems=[*script.problems, *problems])

    def write(self, files: Sequence[SourceFile], language: str, translations: Mapping[str, str]) -> Written:
        found = families([file.name for file in files], self.source_language)[0]
        own = {name for family in found if (name := family.own(language))}
        if not translations and not own:
            return Written(list(files))
        names = {family.source: family.name_in(language) for family in found if not family.own(language)}
        written = super().write([file for file in files if file.name in names], language, translations)
        renamed = [SourceFile(names[file.name], file.data) for file in written.files]
        return Written([*renamed, *(file for file in files if file.name in own)], written.problems)

    def visit(self, walk: Walk) -> None:
        from rentl_core.formats.subtitles.cues import cues_in_blocks, cues_in_events  # pysubs2 is slow to import.

        found = families([document.name for document in walk.documents], self.source_language)[0]
        titles = {family.source: family.title for family in found}
        for document in walk.documents:
            dialect = _DIALECTS.get(document.name.rpartition(".")[2].lower(), "srt")
            for number, cue in enumerate((cues_in_events if dialect == "ass" else cues_in_blocks)(document), 1):
                text = _NEWLINE.sub("\n", document.text[cue.start : cue.end])
                translation = document.offer(
                    cue.start,
                    f"{document.name}:{number}",
                    text,
                    scene_id=titles.get(document.name) or Family(document.name).title,
                    speaker=cue.speaker,
                    markup=dialect,
                    context=cue.milliseconds and f"A subtitle, on screen for {cue.milliseconds / 1000:.1f} s.",
                )
                if translation and translation.strip() and translation != text:
                    document.replace(cue.start, cue.end, _as_cue(translation, dialect, document))


def _as_cue(text: str, dialect: str, document: Document) -> str:
    """A blank row would end the cue, and an arrow or a lone number could start another."""
    if dialect == "ass":
        return _NEWLINE.sub(r"\\N", text)
    rows: list[str] = []
    for row in filter(str.strip, _NEWLINE.split(text.replace("-->", "--&gt;" if dialect == "vtt" else "→"))):
        if rows and row.strip().isdecimal():
            rows[-1] += f" {row}"
        else:
            rows.append(row)
    return (newline[0] if (newline := _NEWLINE.search(document.text)) else "\n").join(rows)
