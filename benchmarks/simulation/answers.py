"""What the simulated model says. It knows nothing but the request, and always says the same to the same request."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from typing import Any

Json = dict[str, Any]
Row = list[Any]

_LANGUAGE = re.compile(r"^Target language: .*\(([\w-]+)\)\.", re.MULTILINE)
_FIRST_KEY = re.compile(r'\{\s*"([^"]+)"')
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_IDIOM_RATE = 0.03


@dataclass
class Request:
    """A chat request, read the way a model would read it."""

    body: Json

    @cached_property
    def system(self) -> str:
        return self._said_by("system")

    @cached_property
    def user(self) -> str:
        return self._said_by("user")

    @property
    def mode(self) -> str:
        return "tool" if self.body.get("tools") else self.body.get("response_format", {}).get("type", "text")

    @property
    def schema(self) -> Json | None:
        if self.mode == "tool":
            return self.body["tools"][0]["function"]["parameters"]
        return self.body["response_format"]["json_schema"]["schema"] if self.mode == "json_schema" else None

    @property
    def example(self) -> str:
        """The shape of the reply, as the last line of the system message shows it."""
        _, brace, rest = self.system.rstrip().rpartition("\n")[2].partition("{")
        return brace + rest

    @cached_property
    def reply_name(self) -> str:
        found = _FIRST_KEY.match(self.example)
        return found[1] if found else next(iter((self.schema or {}).get("properties", ())), "")

    @cached_property
    def language(self) -> str:
        found = _LANGUAGE.findall(self.system)
        return found[-1] if found else ""

    @cached_property
    def all_rows(self) -> list[Row]:
        rows: list[Row] = []
        for line in self.user.split("\n"):
            if line.startswith("["):
                with suppress(ValueError):
                    rows.append(json.loads(line))
        return [row for row in rows if len(row) > 1]

    @cached_property
    def rows(self) -> list[Row]:
        """The rows to work on, without those that are only context."""
        return self.all_rows if self.reply_name == "summary" else [r for r in self.all_rows if isinstance(r[0], int)]

    def _said_by(self, role: str) -> str:
        return "\n".join(message["content"] for message in self.body["messages"] if message["role"] == role)


def spelled(text: str) -> str:
    """Each character outside ASCII becomes two letters."""
    return _NOT_ASCII.sub(lambda found: _syllable(found[0]), text)


def translation(text: str, language: str) -> str:
    return f"{language} {spelled(text)}"


def is_flagged(source: str, flag_rate: float) -> bool:
    return _chance(source) < flag_rate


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
    return {"kind": "term", "translation": spelled(row[2]), "gender": "", "speech": "", "note": ""}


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
        "characters": list(dict.fromkeys(row[0] for row in request.rows if row[0] and isinstance(row[0], str))),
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
def _syllable(character: str) -> str:
    first, second = _digest(character)[:2]
    return "bcdfghjklmnprstvwxyz"[first % 20] + "aeiouylnrs"[second % 10]
