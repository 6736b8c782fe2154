"""Finds the answer in what a model wrote. It unwraps, and never mends: half a line is worse than none."""

import json
import re
from collections.abc import Iterator

from pydantic import JsonValue

from rentl_core.llm.base import Question
from rentl_core.llm.faults import Fault, Kind
from rentl_core.llm.loose import at, parsed

Data = dict[str, JsonValue]

_THOUGHT = r"(?:think|thinking|thought|reasoning|seed:think)"
_THOUGHT_START = re.compile(rf"\s*(?:<{_THOUGHT}>|\[THINK\]|<\|channel\|>analysis)", re.I)
_THOUGHT_END = re.compile(rf"</{_THOUGHT}>|\[/THINK\]|<\|channel\|>final", re.I)
_FENCE = re.compile(r"\A```\w*|```\Z")
_JSON_START = re.compile(r'\[\s*\{|\{\s*"')
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"?|[][{}]', re.DOTALL)
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LOOP = re.compile(r"(.{1,60}?)\1{9,}", re.DOTALL)
_REFUSAL = re.compile(
    r"\bI(?: am|['’]m)? (?:really |simply |just )?(?:can['’]?t|can ?not|won['’]t|will not|unable|not able|must decline"
    r"|have to decline|not comfortable|not going to|do not feel comfortable|don['’]t feel comfortable)\b"
    r"|\b(?:against|violates?) (?:\w+ ){0,3}(?:guidelines|polic)|beyond my current scope"
    r"|できません|できかねます|いたしかねます|无法|無法|我不能|수 없습니다"
    r"|\bje ne (?:peux|suis) pas|\bkann (?:\w+ ){0,6}(?:nicht|keine)|\bno puedo|\bn(?:ão|on) posso|не могу",
    re.I,
)


def extract(text: str, question: Question) -> Data:
    """An object with the schema's top-level keys, or a `Fault` that says why there is none."""
    schema = question.reply_schema or {}
    data = _whole(text, schema)
    if data is None:
        text = _after_thinking(text)
        data = _whole(text, schema) or _among_prose(text, question)
    if data is None:
        raise _why_not(text)
    if _SURROGATE.search(json.dumps(data, ensure_ascii=False)):
        raise Fault(Kind.UNREADABLE, "the reply holds half of a character")
    return data


def plain_text(text: str) -> str:
    """What a model wrote after its thinking, or a `Fault` if that is nothing."""
    text = _after_thinking(text).strip("\r\n")
    if not text.strip():
        raise Fault(Kind.UNREADABLE, "the reply is empty")
    if _SURROGATE.search(text):
        raise Fault(Kind.UNREADABLE, "the reply holds half of a character")
    return text


def is_refusal(prose: str) -> bool:
    """Give it no game text: a character may well say "I can't"."""
    return bool(_REFUSAL.search(prose[:400]))


def thinking_in(text: str) -> str:
    """The thinking that a model wrote into its reply, without the tags."""
    try:
        thought = text[: len(text) - len(_after_thinking(text))]
    except Fault:
        thought = text
    return _THOUGHT_END.sub("", _THOUGHT_START.sub("", thought, count=1)).strip()


def _whole(text: str, schema: Data) -> Data | None:
    value = parsed(_FENCE.sub("", text.strip()))
    # A lone item counts only here. Among prose it could be one of several, and the rest would be lost.
    return _shaped(value, schema) or (_shaped([value], schema) if isinstance(value, dict) else None)


def _after_thinking(text: str) -> str:
    end = _THOUGHT_END.search(text)
    if _THOUGHT_START.match(text):
        if end is None:
            raise Fault(Kind.THOUGHT_TOO_LONG, "the reply ends while the model is still reasoning")
        return text[end.end() :]
    # Some chat templates open the tag themselves, so the reply has only its end. But a line may hold one too.
    if end is None or any(end[0] in piece and parsed(piece) for piece, _ in _outermost(text)):
        return text
    return text[end.end() :]


def _among_prose(text: str, question: Question) -> Data | None:
    found: list[Data] = []
    for piece, closed in _outermost(text):
        if not closed:
            # With its last bracket in place, the reply is whole but has a stray quote.
            if _FENCE.sub("", piece.rstrip()).rstrip().endswith("]}"):
                return None
            raise Fault(Kind.CUT_OFF, "the reply ends in the middle of its JSON")
        # Models repeat the prompt's example before they answer.
        if piece not in question.system and (data := _shaped(parsed(piece), question.reply_schema or {})):
            found.append(data)
    return found[-1] if found else None


def _outermost(text: str) -> Iterator[tuple[str, bool]]:
    """Each stretch that starts like JSON, and whether its brackets close. What is nested in one is never offered."""
    position = 0
    while start := _JSON_START.search(text, position):
        depth = 0
        for token in _STRING_OR_BRACKET.finditer(text, start.start()):
            depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
            position = token.end()
            if depth == 0:
                break
        yield text[start.start() : position if depth == 0 else None], depth == 0
        if depth:
            return


def _shaped(value: JsonValue, schema: Data) -> Data | None:
    properties = schema.get("properties")
    if not isinstance(properties, dict):
        return value if isinstance(value, dict) else None
    lists = [key for key, part in properties.items() if at(part, "type") == "array"]
    if isinstance(value, list) and len(properties) == len(lists) == 1:
        if all(_is_item(item, at(properties, lists[0], "items"), schema) for item in value):
            return {lists[0]: value}
        value = value[0] if len(value) == 1 else None
    if isinstance(value, dict) and "name" in value and not properties.keys() <= value.keys():
        # A tool call that the server did not recognise as one.
        value = value.get("arguments") or value.get("parameters")
        value = parsed(value) if isinstance(value, str) else value
    if not isinstance(value, dict) or not properties.keys() <= value.keys():
        return None
    # Some models put a tool's list argument in a string.
    data = value | {key: parsed(quoted) for key in lists if isinstance(quoted := value[key], str)}
    return data if all(isinstance(data[key], list) for key in lists) else None


def _is_item(value: JsonValue, item_schema: JsonValue, schema: Data) -> bool:
    if isinstance(reference := at(item_schema, "$ref"), str):
        item_schema = at(schema, *reference.split("/")[1:])
    fields = at(item_schema, "properties")
    if not isinstance(fields, dict):
        return not isinstance(value, dict)
    return isinstance(value, dict) and bool(fields.keys() & value.keys())


def _why_not(text: str) -> Fault:
    if not text.strip():
        return Fault(Kind.UNREADABLE, "the reply is empty")
    if (loop := _LOOP.search(text[-1000:])) and len(loop[0]) >= 200:
        return Fault(Kind.CUT_OFF, "the model keeps repeating itself")
    if is_refusal(text.partition("{")[0]):
        return Fault(Kind.REFUSED, text)
    return Fault(Kind.UNREADABLE, f"the reply is not the JSON that was asked for: {text}")
