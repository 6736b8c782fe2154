"""What the simulated model says. It knows nothing but the request, and always says the same to the same request."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from typing import Any

from rentl_core.knowledge.scripts import scripts_of

Json = dict[str, Any]
Row = list[Any]

_LANGUAGE = re.compile(r"\(([a-z]{2,3}(?:-\w+)*)\)")
_ROW = re.compile(r"(\d+)\. (?:\[([^\]]*)\] )?(.*)")
_SPEAKER = re.compile(r"^Speaker of ([\d, ]+): (.*)", re.MULTILINE)
_ONE_LINE = re.compile(r"[^\n:]+: (.*)\n([^\n:]+):")
_TEXT_TASKS = {"Translate": "translations", "Correct": "edits"}
_FIRST_KEY = re.compile(r'\{\s*"([^"]+)"')
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_IDIOM_RATE = 0.03
_FIRST_LETTERS = {
    "Cyrl": "а",
    "Grek": "α",
    "Arab": "ت",
    "Hebr": "א",
    "Thai": "ก",
    "Hang": "가",
    "Hira": "ぁ",
    "Hani": "一",
}


@dataclass
class Request:
    """A chat request, read the way a model would read it."""

    body: Json

    @cached_property
    def system(self) -> str:
        return "\n".join(message["content"] for message in self.body["messages"] if message["role"] == "system")

    @cached_property
    def user(self) -> str:
        """The last message."""
        return self.body["messages"][-1]["content"]

    @property
    def prompt(self) -> str:
        return "".join(message["content"] for message in self.body["messages"])

    @cached_property
    def one_line(self) -> tuple[str, str] | None:
        """The text and the target language, if the request is a turn of a conversation."""
        found = _ONE_LINE.fullmatch(self.order)
        code = found and re.search(rf"{re.escape(found[2])} {_LANGUAGE.pattern}", self.system)
        return (found[1], code[1]) if found and code else None

    @property
    def mode(self) -> str:
        return "tool" if self.body.get("tools") else self.body.get("response_format", {}).get("type", "text")

    @property
    def schema(self) -> Json | None:
        if self.mode == "tool":
            return self.body["tools"][0]["function"]["parameters"]
        return self.body["response_format"]["json_schema"]["schema"] if self.mode == "json_schema" else None

    @cached_property
    def order(self) -> str:
        """What the request ends with."""
        return self.user.rpartition("\n\n")[2]

    @property
    def example(self) -> str:
        """The shape of a JSON reply, as the last line of the order or of the system message shows it."""
        last_lines = (text.rstrip().rpartition("\n")[2] for text in (self.order, self.system))
        return next((line[line.index("{") :] for line in last_lines if "JSON" in line and "{" in line), "")

    @cached_property
    def reply_name(self) -> str:
        if found := _FIRST_KEY.match(self.example):
            return found[1]
        return next(iter((self.schema or {}).get("properties", ())), _TEXT_TASKS.get(self.order.partition(" ")[0], ""))

    @cached_property
    def language(self) -> str:
        found = _LANGUAGE.search(self.order)
        return found[1] if found and self.reply_name not in ("summary", "idioms") else ""

    @cached_property
    def rows(self) -> list[Row]:
        """Each as its number, speaker and source, and then its translation if it has one."""
        rows: list[Row] = []
        speakers = {number: name for numbers, name in _SPEAKER.findall(self.user) for number in numbers.split(", ")}
        for line in self.user.partition("Rows:\n")[2].partition("\n\n")[0].split("\n"):
            if found := _ROW.fullmatch(line):
                rows.append(
                    [int(found[1]), speakers.get(found[1], "") if found[2] in (None, "-") else found[2], found[3]]
                )
            elif line.startswith("   => ") and rows:
                rows[-1].append(line.removeprefix("   => "))
        return rows


def spelled(text: str, language: str = "en") -> str:
    """Each character outside ASCII becomes two letters, of the language's own script if that is a common one."""
    return _NOT_ASCII.sub(lambda found: _syllable(found[0], _first_letter(language)), text)


def translation(text: str, language: str) -> str:
    return f"{language} {spelled(text, language)}"


@cache
def _first_letter(language: str) -> str | None:
    return next((letter for script, letter in _FIRST_LETTERS.items() if script in scripts_of(language)), None)


def is_flagged(source: str, flag_rate: float) -> bool:
    return _chance(source) < flag_rate


def as_text(data: Json, request: Request) -> str:
    """In the form that the request asks for: numbered rows, or JSON."""
    if request.reply_name in _TEXT_TASKS.values() and not request.example and request.reply_name in data:
        return "\n".join(f"{entry['id']}. {entry['text']}" for entry in data[request.reply_name])
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def answer(request: Request, flag_rate: float) -> Json:
    name = request.reply_name
    if name == "summary":
        return _summary(request)
    if name in _ITEMS:
        items = ((row[0], _ITEMS[name](row, request.language, flag_rate)) for row in request.rows)
        return {name: [{"id": number, **item} for number, item in items if item is not None]}
    if schema := request.schema:
        return _filler(schema, schema, request.user)
    with suppress(ValueError):
        return json.JSONDecoder().raw_decode(request.example)[0]
    return {}


def _translate(row: Row, language: str, flag_rate: float) -> Json:
    return {"text": translation(row[2], language)}


def _edit(row: Row, language: str, flag_rate: float) -> Json:
    return {"text": row[3] + "!" * is_flagged(row[2], flag_rate)}


def _review(row: Row, language: str, flag_rate: float) -> Json | None:
    finding = {"rule": "tone", "explanation": "The line is flatter than its source.", "severity": "major"}
    return finding if is_flagged(row[2], flag_rate) else None


def _idiom(row: Row, language: str, flag_rate: float) -> Json | None:
    idiom = {"idiom": row[2][:4], "explanation": "A set phrase, not meant literally."}
    return idiom if _chance(f"idiom {row[2]}") < _IDIOM_RATE else None


def _term(row: Row, language: str, flag_rate: float) -> Json:
    return {"kind": "term", "translation": spelled(row[2], language), "gender": "", "speech": "", "note": ""}


_ITEMS: dict[str, Callable[[Row, str, float], Json | None]] = {
    "translations": _translate,
    "edits": _edit,
    "reviews": _review,
    "idioms": _idiom,
    "terms": _term,
}


def _summary(request: Request) -> Json:
    place = "".join(_syllable(chr(byte)) for byte in _digest(request.user)[:4]).title()
    return {
        "summary": f"The friends meet at {place} and talk over what happened the day before. "
        "One of them holds something back, and the mood turns from easy to uneasy.",
        "characters": list(dict.fromkeys(row[1] for row in request.rows if row[1])),
    }


def _filler(schema: Json, root: Json, seed: str) -> Any:
    """Some value that the schema allows."""
    if reference := schema.get("$ref"):
        return _filler(root["$defs"][reference.rpartition("/")[2]], root, seed)
    if "const" in schema:
        return schema["const"]
    if options := schema.get("enum"):
        return options[int(_chance(seed) * len(options))]
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return _filler(options[0], root, seed)
    match schema.get("type"):
        case "object" | ["object", *_]:
            return {key: _filler(part, root, seed + key) for key, part in schema.get("properties", {}).items()}
        case "array" | ["array", *_]:
            count = min(schema.get("minItems", 1), schema.get("maxItems", 1_000))
            return [_filler(schema.get("items", {}), root, f"{seed}{index}") for index in range(count)]
        case "integer" | "number" | ["integer" | "number", *_]:
            return schema.get("minimum", min(1, schema.get("maximum", 1)))
        case "boolean" | ["boolean", *_]:
            return _chance(seed) < 0.5
        case "null":
            return None
        case _:
            return "Simulated.".ljust(schema.get("minLength", 0), ".")[: schema.get("maxLength")]


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=4).digest()


def _chance(text: str) -> float:
    return int.from_bytes(_digest(text)) / 2**32


@cache
def _syllable(character: str, first_letter: str | None = None) -> str:
    first, second = _digest(character)[:2]
    if first_letter:
        return chr(ord(first_letter) + first % 16) + chr(ord(first_letter) + second % 16)
    return "bcdfghjklmnprstvwxyz"[first % 20] + "aeiouylnrs"[second % 10]
