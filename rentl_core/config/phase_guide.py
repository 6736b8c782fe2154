"""What each phase is for, in words."""

from typing import NamedTuple

from rentl_schemas.phases import Phase


class Guide(NamedTuple):
    purpose: str
    inputs: str
    outputs: str
    model_agents: dict[str, str] = {}
    """The built-in ones, which `init` puts in the phase's `agents`."""
    free_agents: dict[str, str] = {}
    """Those that need no model, and run unless `skip_agents` names them."""
    tables: tuple[str, ...] = ()
    """The config's other tables that steer the phase."""
    alternatives: dict[str, str] = {}
    """Built-in agents that can take the place of `model_agents`."""


GUIDES = {
    Phase.INGEST: Guide(
        "Reads the script, and finds what changed since the last run.",
        "The file or folder at project.paths.input_path.",
        "The lines, with their scenes, speakers and routes, in the store.",
        tables=("project.paths", "project.formats", "project.routes"),
    ),
    Phase.CONTEXT: Guide(
        "Learns the story, its cast and its terms.",
        "Each scene's lines, the synopsis, the characters and the glossary.",
        "A summary of each scene, and proposed names and terms in the file at knowledge.proposals.",
        {
            "scene_summarizer": "summarises each scene",
            "glossary_curator": "proposes one rendering for each name and recurring term",
        },
        {"cast_and_terms": "lists who speaks and which terms recur"},
        ("knowledge",),
    ),
    Phase.PRETRANSLATION: Guide(
        "Notes what a translator could miss.",
        "The lines, and their scene's summary.",
        "Notes on idioms, and earlier translations of the same text, as hints.",
        {"idiom_labeler": "explains idioms and wordplay"},
        {"translation_memory": "finds stored translations of the same text"},
    ),
    Phase.TRANSLATE: Guide(
        "Translates new and changed lines into each target language.",
        "The lines with their markup masked, the summaries and notes, the glossary, characters and style guide.",
        "A translation of each line with its markup whole, or the reason why the line was set aside.",
        {"direct_translator": "translates the lines of a scene in order"},
        tables=("project.languages", "knowledge", "budget"),
        alternatives={
            "line_translator": "instead, for a small local model: one line a request",
            "sakura_translator": "instead, for Sakura models",
            "hunyuan_translator": "instead, for Hunyuan-MT models",
        },
    ),
    Phase.QA: Guide(
        "Looks for faults in the translations.",
        "Each line and its translation, the glossary and the style guide.",
        "Findings, each with a category and a severity.",
        {"style_guide_critic": "reviews meaning, voice and style"},
        {"deterministic_checks": "checks markup, terms, numbers, length and more"},
        ("checks.<id>", "quality"),
    ),
    Phase.EDIT: Guide(
        "Mends the lines that have findings.",
        "The flagged lines, with their findings.",
        "Edited translations, each kept only if the checks get no worse.",
        {"basic_editor": "rewrites flagged lines"},
        {"safe_repairs": "mends spacing and markup"},
        ("quality",),
    ),
    Phase.EXPORT: Guide(
        "Writes the translated script.",
        "Each line's correction, or else its edit, or else its translation.",
        "Files in <output_dir>/run-<id>/, and each language's newest whole export in <output_dir>/latest/.",
        tables=("project.paths", "project.formats", "retention"),
    ),
}
