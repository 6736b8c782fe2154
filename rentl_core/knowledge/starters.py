"""The files that a new project starts with. They hold only comments, so nothing in them reaches a model."""

from collections.abc import Sequence

STARTER_SETTINGS = {
    "synopsis": "knowledge/synopsis.md",
    "style_guide": "knowledge/style.{language}.md",
    "characters": "knowledge/characters.csv",
    "glossary": "knowledge/glossary.{language}.csv",
}

_SYNOPSIS = """\
<!--
Tell the story in a few paragraphs, below this comment: the setting, who is who, and any twist that changes how
earlier lines must be read. It is sent with every request, so keep it short. Comments are never sent.
-->
"""

_STYLE_GUIDE = """\
<!--
Say how this language should read, below this comment, one rule a line. For example:

- Keep honorifics such as -san and -senpai.
- Narration is in the past tense.

It is sent with every request, so keep it short. Comments are never sent.
-->
"""

_GLOSSARY = """\
term,translation,note,case_sensitive,do_not_translate,forbidden,speakers
# One term a row. Rows that start with # and a space are comments. Separate several values with |.,,,,,,
# Magic Stone,its translation,what it is,no,no,a wrong rendering|another,only for this speaker
"""


def starter_files(target_languages: Sequence[str]) -> dict[str, str]:
    """From each path, relative to the workspace, to its content."""
    header = ["name", *target_languages, "aliases", "gender", "speech", "address", "note"]
    hint = ["# Name each character as the script does. Rows that start with # and a space are comments."]
    example = ["# Aoi", *("the name in this language" for _ in target_languages)]
    example += ["a nickname|another", "female", "blunt", "calls Ren by his surname", "Ren's older sister"]
    hint += [""] * (len(header) - 1)
    files = {
        STARTER_SETTINGS["synopsis"]: _SYNOPSIS,
        STARTER_SETTINGS["characters"]: "".join(",".join(row) + "\n" for row in (header, hint, example)),
    }
    for language in target_languages:
        files[STARTER_SETTINGS["style_guide"].format(language=language)] = _STYLE_GUIDE
        files[STARTER_SETTINGS["glossary"].format(language=language)] = _GLOSSARY
    return files
