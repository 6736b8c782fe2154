"""The public interfaces for formats, markup dialects, checks and agents. The rest of `rentl_core` is private."""

from rentl_core.agents.annotator import Annotator
from rentl_core.agents.critic import Critic
from rentl_core.agents.editor import Editor
from rentl_core.agents.local import Contribution, Job, LineAgent
from rentl_core.agents.summarizer import Summarizer
from rentl_core.agents.translator import Translator
from rentl_core.checks.base import Check, CheckParameters, Subject
from rentl_core.files.decoding import Decoded, decode
from rentl_core.files.errors import BadFile
from rentl_core.files.splicing import splice
from rentl_core.formats.base import Format, SourceFile, Written
from rentl_core.markup.base import Markup, Role, Rule

__all__ = [
    "Annotator",
    "BadFile",
    "Check",
    "CheckParameters",
    "Contribution",
    "Critic",
    "Decoded",
    "Editor",
    "Format",
    "Job",
    "LineAgent",
    "Markup",
    "Role",
    "Rule",
    "SourceFile",
    "Subject",
    "Summarizer",
    "Translator",
    "Written",
    "decode",
    "splice",
]
