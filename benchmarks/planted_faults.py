"""Ways to spoil a good translation, each with the check that should notice.

A fault is planted wherever it can exist, not only where its check is known to be sure.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from rentl_core.checks.base import Subject
from rentl_core.knowledge.scripts import scripts_of
from rentl_core.markup.base import Role

Spoil = Callable[[Subject, Sequence[str], Random], Subject | str | None]
"""Also gets other translations into the same language. None where the fault cannot exist in this line."""

BOX_WIDTH = 400
PRIVATE_GLYPH = "\ue000"


@dataclass(frozen=True)
class Fault:
    name: str
    check: str
    spoil: Spoil


def _drop_markup(subject: Subject, _: Sequence[str], chance: Random) -> str | None:
    wanted = {token.text for token in subject.markup.scan(subject.line.text) if token.role is not Role.LITERAL}
    tokens = [token.text for token in subject.markup.scan(subject.target) if token.text in wanted]
    return subject.target.replace(chance.choice(tokens), "", 1) if tokens else None


def _leave_half(subject: Subject, _: Sequence[str], __: Random) -> str | None:
    source, target = subject.plain_source, subject.plain_target
    if scripts_of(subject.source_language) == scripts_of(subject.target_language) or len(source) < 10:
        return None
    return f"{target[: len(target) // 2]} {source[len(source) // 2 :]}"


def _swap_term(subject: Subject, _: Sequence[str], chance: Random) -> str | None:
    used = [term.translation for term in subject.terms if term.translation.lower() in subject.target.lower()]
    return re.sub(re.escape(chance.choice(used)), "Zorblat", subject.target, flags=re.IGNORECASE) if used else None


def _shared_number(subject: Subject, chance: Random) -> str | None:
    shared = sorted(set(re.findall("[0-9]+", subject.plain_source)) & set(re.findall("[0-9]+", subject.plain_target)))
    return chance.choice(shared) if shared else None


def _change_number(subject: Subject, _: Sequence[str], chance: Random) -> str | None:
    number = _shared_number(subject, chance)
    return number and subject.plain_target.replace(number, str(int(number) + chance.randint(1, 9)))


def _drop_number(subject: Subject, _: Sequence[str], chance: Random) -> str | None:
    number = _shared_number(subject, chance)
    return number and subject.plain_target.replace(number, "")


def _drop_closing_mark(subject: Subject, _: Sequence[str], __: Random) -> str | None:
    spoilt, dropped = re.subn('[)）」』»”"](?=[^)）」』»”"]*$)', "", subject.plain_target)
    return spoilt if dropped else None


def _loop(subject: Subject, _: Sequence[str], chance: Random) -> str:
    return subject.plain_target + subject.plain_target[-chance.randint(1, 12) :] * chance.randint(30, 200)


def _cut_short(subject: Subject, _: Sequence[str], __: Random) -> str | None:
    text = subject.plain_target
    return text[: len(text) // 5] if len(text) >= 20 else None


def _ramble(subject: Subject, others: Sequence[str], chance: Random) -> str:
    text = subject.target
    while len(text) < 5 * len(subject.target) + 20:
        text += f" {chance.choice(others)}"
    return text


def _other_twin(subject: Subject, others: Sequence[str], chance: Random) -> Subject | None:
    other = chance.choice(others)
    return replace(subject, twins=(other,)) if other != subject.target else None


def _double_space(subject: Subject, _: Sequence[str], __: Random) -> str | None:
    return subject.target.replace(" ", "  ", 1) if " " in subject.target.strip() else None


def _with_line(subject: Subject, target: str, **changes: object) -> Subject:
    return replace(subject, target=target, line=subject.line.model_copy(update=changes))


FAULTS = (
    Fault("A tag or variable dropped", "markup", _drop_markup),
    Fault("Emptied", "empty_translation", lambda _, __, ___: ""),
    Fault("Replaced by the source", "untranslated_line", lambda subject, _, __: subject.line.text),
    Fault("Second half left in the source", "leftover_source", _leave_half),
    Fault("A term or name replaced", "glossary", _swap_term),
    Fault("A number changed", "numbers", _change_number),
    Fault("A number dropped", "numbers", _drop_number),
    Fault("A closing quote or bracket dropped", "unbalanced_punctuation", _drop_closing_mark),
    Fault("The ending looped", "repetition", _loop),
    Fault("Cut to a fifth", "implausible_length", _cut_short),
    Fault("Padded to five times its length", "implausible_length", _ramble),
    Fault("An equal string translated otherwise", "inconsistent_translation", _other_twin),
    Fault("A space added at the end", "whitespace", lambda subject, _, __: f"{subject.target} "),
    Fault("A space doubled", "whitespace", _double_space),
    Fault(
        "One character over its limit",
        "line_length",
        lambda subject, _, __: _with_line(subject, f"{subject.target}!", max_length=len(subject.plain_target)),
    ),
    Fault("A row wider than the box", "text_box", lambda subject, _, __: subject.target + "あ" * (BOX_WIDTH // 2 + 1)),
    Fault(
        "An emoji in a Shift JIS file",
        "encoding",
        lambda subject, _, __: _with_line(subject, f"{subject.target}😀", encoding="cp932"),
    ),
    Fault("A character not allowed", "unsupported_characters", lambda subject, _, __: subject.target + PRIVATE_GLYPH),
    Fault("A character the font lacks", "font_coverage", lambda subject, _, __: subject.target + PRIVATE_GLYPH),
)
