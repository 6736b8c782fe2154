"""Bytes to text and back, for every file that rentl reads. Nothing is replaced, and a guess is told."""

import codecs
import re
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache

from rentl_core.errors import some_of
from rentl_core.files.code_pages import pages_of
from rentl_core.files.errors import BadFile

# UTF-32's mark starts with UTF-16's.
_BOMS = {
    "utf-8": codecs.BOM_UTF8,
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}
_WITH_BOM = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}
# People who name these standards have files in Windows' supersets of them.
_WINDOWS_FORMS = {"shift_jis": "cp932", "gb2312": "gbk", "euc_kr": "cp949", "big5": "cp950"}
_UTF16 = ["utf_16_le", "utf_16_be"]
_WORD_BEYOND_ASCII = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][\x40-\xff]*+")
_MOST_MESS = 0.5
PART_BYTES = 1_000_000
_NEVER_UTF8_BY_CHANCE = 16
_SAVE_AS_UTF8 = "Save the file as UTF-8. For a script, you can instead set project.formats.encoding"
_guesses: ContextVar[dict[str, str] | None] = ContextVar("guesses", default=None)


@dataclass(frozen=True)
class Decoded:
    text: str = field(repr=False)
    """Without the BOM, and with its line ends untouched."""
    encoding: str
    bom: bytes
    name: str
    data: bytes = field(repr=False)

    def encode(self, text: str, encoding: str | None = None) -> bytes:
        """As the file was saved, unless another encoding is named. `utf-8-sig` and `utf-16` start with a BOM."""
        wanted = _canonical(encoding or self.encoding)
        codec = _WITH_BOM.get(wanted, wanted)
        bom = _BOMS[codec] if wanted in _WITH_BOM else self.bom if codec == self.encoding else b""
        if (codec, bom, text) == (self.encoding, self.bom, self.text):
            return self.data
        try:
            encoded = text.encode(codec)
        except UnicodeEncodeError as error:
            raise BadFile(
                self.name,
                f"{text[error.start]!r} cannot be written in {codec}.",
                'Set project.formats.output_encoding to one that holds it and that the game reads, such as "utf-8".',
                text.count("\n", 0, error.start) + 1,
                code="validation_error",
            ) from error
        if codec != self.encoding or not (spellings := self._own_spellings()):
            return bom + encoded
        pieces = re.split(f"([{''.join(spellings)}])", text)
        return b"".join(spellings.get(piece) or piece.encode(codec) for piece in pieces)

    def narrow_encoding(self, output_encoding: str | None) -> str | None:
        """The encoding that translations will be written in, or None if it holds all of Unicode."""
        codec = _canonical(output_encoding or self.encoding)
        return None if codec.startswith("utf") or codec == "gb18030" else codec

    def _own_spellings(self) -> dict[str, bytes]:
        """Windows' East Asian pages have two codes for some characters, and engines compare names by their bytes."""
        if self.encoding not in ("cp932", "cp950") or self.text.encode(self.encoding) == self.data:
            return {}
        spellings: dict[str, bytes] = {}
        lead = rb"[\x81-\x9f\xe0-\xfc]" if self.encoding == "cp932" else rb"[\x81-\xfe]"
        for code in dict.fromkeys(re.findall(lead + b".", self.data, re.DOTALL)):
            character = code.decode(self.encoding)
            if character.encode(self.encoding) != code:
                spellings.setdefault(character, code)
        return spellings


def decode(
    data: bytes, name: str, *, encoding: str | None = None, language: str | Sequence[str] | None = None
) -> Decoded:
    """A BOM, or unmistakable UTF-8, wins over `encoding`: one setting serves a folder of mixed files.

    With none of these, the encoding is guessed among those of the file's `language`, or languages.
    """
    marked = next((codec for codec, bom in _BOMS.items() if data.startswith(bom)), None)
    languages = [language] if isinstance(language, str) else language or ()
    codec = marked or (_named(data, encoding) if encoding else _recognised(data, name, languages))
    bom = _BOMS[marked] if marked else b""
    body = data[len(bom) :]
    try:
        text = body.decode(codec)
    except UnicodeDecodeError as error:
        row = body[: error.start].decode(codec, errors="replace").count("\n") + 1
        message = f"The byte 0x{body[error.start]:02X} is not valid {codec}: the file is cut off, or mixes encodings."
        raise BadFile(name, message, f"Mend that line. {_SAVE_AS_UTF8}.", row) from error
    if "\0" in text:
        row = text.count("\n", 0, text.index("\0")) + 1
        raise BadFile(name, "This is not a text file: it holds a zero byte.", f"Check the path. {_SAVE_AS_UTF8}.", row)
    return Decoded(text, codec, bom, name, data)


def decode_in_parts(data: bytes, name: str, *, encoding: str | None, language: str) -> Iterator[str]:
    """The text that `decode` gives, cut after line ends. Only sound UTF-8 is cut: other bytes are judged as a whole."""
    if _canonical(encoding or "utf-8") == "utf-8" and b"\0" not in data and all(map(_is_utf8, _parts_of(data))):
        return map(bytes.decode, _parts_of(data))
    return iter([decode(data, name, encoding=encoding, language=language).text])


def _parts_of(data: bytes) -> Iterator[bytes]:
    start = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
    while start < len(data):
        end = data.find(b"\n", start + PART_BYTES) + 1 or len(data)
        yield data[start:end]
        start = end


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


@contextmanager
def telling_guesses(warnings: list[str]) -> Generator[None]:
    """Adds a sentence for each encoding that is guessed inside the block, by whichever format or plugin."""
    token = _guesses.set(guessed := dict[str, str]())
    try:
        yield
    finally:
        _guesses.reset(token)
    names: defaultdict[str, list[str]] = defaultdict(list)
    for name, codec in guessed.items():
        names[codec].append(name)
    warnings += (
        f"{some_of(files, 3)}: no encoding is declared, so {codec} was guessed. "
        f'Set project.formats.encoding = "{codec}" if that is right, or else to the right one.'
        for codec, files in names.items()
    )


def can_encode(text: str, encoding: str) -> bool:
    try:
        text.encode(_canonical(encoding))
    except UnicodeEncodeError:
        return False
    return True


def encoding_refusal(text: str, encoding: str) -> str | None:
    """The first character that the encoding lacks, and what to do about it."""
    if can_encode(text, encoding):
        return None
    character = next(character for character in text if not can_encode(character, encoding))
    return (
        f"{encoding} cannot hold {character!r}. "
        'Set project.formats.output_encoding to an encoding that can and that the game reads, such as "utf-8".'
    )


@cache
def _canonical(encoding: str) -> str:
    name = codecs.lookup(encoding).name
    return _WINDOWS_FORMS.get(name, name)


def _named(data: bytes, encoding: str) -> str:
    codec = _canonical(encoding)
    if codec == "utf-16":
        return _best_of(_UTF16, data) or _WITH_BOM[codec]
    sound, broken = _utf8_evidence(data)
    return "utf-8" if sound >= _NEVER_UTF8_BY_CHANCE and not broken else _WITH_BOM.get(codec, codec)


def _recognised(data: bytes, name: str, languages: Sequence[str]) -> str:
    if b"\0" in data:
        if (codec := _best_of(_UTF16, data)) is None:
            return "latin-1"  # Which reads anything, so that the zero byte is what is reported.
    else:
        sound, broken = _utf8_evidence(data)
        if not broken or sound > 2 * broken:  # A code page would read damaged UTF-8 without complaint.
            return "utf-8"
        # The library samples its input, and a script can be nearly all commands.
        codec = _best_of(pages := pages_of(languages), b" ".join(_WORD_BEYOND_ASCII.findall(data)))
        if codec is None:
            row = data.decode("utf-8", errors="replace").partition("\ufffd")[0].count("\n") + 1
            message = f"The file is not UTF-8, and does not read as text in {some_of(pages, 3)}."
            raise BadFile(name, message, f"{_SAVE_AS_UTF8}.", row)
    if (guessed := _guesses.get()) is not None:
        guessed[name] = codec
    return codec


def _best_of(pages: list[str], data: bytes) -> str | None:
    """Among equals, the first."""
    from charset_normalizer import from_bytes  # Slow to import.

    matches = from_bytes(
        data,
        cp_isolation=pages,
        threshold=_MOST_MESS,
        language_threshold=0,
        preemptive_behaviour=False,
        enable_fallback=False,
    )
    ranks = [
        (match.chaos, -match.coherence, pages.index(page)) for match in matches for page in match.could_be_from_charset
    ]
    return _canonical(pages[min(ranks)[2]]) if ranks else None


def _utf8_evidence(data: bytes) -> tuple[int, int]:
    """How many characters beyond ASCII are sound UTF-8, and how many are not."""
    text = data.decode("utf-8", errors="replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    return len(text) - len(text.encode("ascii", errors="ignore")) - broken, broken
