"""The outline of an `.rpy` file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from rentl_core.files.errors import BadFile
from rentl_core.files.limits import MAX_NESTING
from rentl_core.formats.renpy.outline import BranchEnd, Choice, Code, Jump, Label, Part, Said, style_font
from rentl_core.formats.renpy.says import said_in
from rentl_core.formats.renpy.syntax import Statement
from rentl_core.formats.renpy.units import Block

_LABEL = re.compile(r"(?:init\s+(?:-?[0-9]+\s+)?)?(label|menu)\b\s*([^\s(:]*)")
_HIDDEN = re.compile(r"[\s)]hide\s*:$")
_HOLDS_STORY = re.compile(r"(?:if|elif|else|while)\b|init(?:\s+-?[0-9]+)?\s*:")
_JUMP = re.compile(r"(?:jump|call)\s+(?!screen\b)([\w.]+)(?:.*\bfrom\s+([\w.]+)$)?", re.DOTALL)
_GOES_WITH_SAY = re.compile(r"voice\b|nvl\s+clear$")
_NEVER_SAY = re.compile(r"(?:camera|default|define|image|init|layeredimage|screen|style|transform)\s")
_SET_FOR_LANGUAGE = re.compile(r"translate\s+(\w+)\s+(python|style)\b")
_STYLE = re.compile(r"(?:(?:init|translate)\s+(?:[\w-]+\s+)?)?style\s+(\w+)")
_FONT = re.compile(r"(?:^|\s)font\s+(\"[^\"]*\"|'[^']*'|\S+)")
_MONOLOGUE = re.compile(r"rpy\s+monologue\s+(double|single|none)")
_PARAGRAPH_ENDS = {"double": "\n\n", "single": "\n", "none": None}
_REGISTERS = re.compile(r"(?:register_statement|statements\.register)\s*\(\s*(?:name\s*=\s*)?[\"']([\w ]+)[\"']")
_OLD_CODE = re.compile(r'(?:[a-z_]\w* ){0,3}".*":?$|\$|(?:show|hide|scene|with|play|stop|jump|call|pause|return)\b')
_LONGEST_REMARK = 200


@dataclass
class _Node:
    statement: Statement
    remark: str | None
    children: list["_Node"] = field(default_factory=list["_Node"])


class SourceReader:
    """Give it a game's files in the engine's order, since one may add statements that later ones use."""

    def __init__(self) -> None:
        self._registered: dict[tuple[str, ...], str] = {}
        """From the words that start a statement of the game's own, to the code that registers it."""
        self._file, self._paragraph_end = "", None

    def outline(self, file: str, blocks: Iterable[Block]) -> list[Part]:
        self._file, self._paragraph_end = file, _PARAGRAPH_ENDS["double"]
        return list(self._story(_tree(file, blocks), ""))

    def _story(self, nodes: list[_Node], outer_label: str) -> Iterator[Part]:
        lead: list[_Node] = []
        for node in nodes:
            code = node.statement.code
            registration = self._registration(code)
            if _GOES_WITH_SAY.match(code) or re.search(r"translatable\s*=\s*True", registration):
                lead.append(node)
                continue
            if (named := _LABEL.match(code)) and code.endswith(":"):
                name = outer_label + named[2] if named[2].startswith(".") else named[2]
                outer_label = name.partition(".")[0] or outer_label
                if name and not _HIDDEN.search(code):
                    yield Label(name)
                if named[1] == "menu":
                    yield from self._menu(node, outer_label, [] if name else lead)
                else:
                    yield from self._story(node.children, outer_label)
            elif _HOLDS_STORY.match(code) or re.search(r"block\s*=\s*[\"']script", registration):
                yield from self._story(node.children, outer_label)
            elif not registration and (said := self._said(node, lead, in_menu=False)) is not None:
                yield from said
            else:
                yield from self._other(node, outer_label)
            lead = []

    def _registration(self, code: str) -> str:
        words = tuple(re.findall(r"\w+", code[:60])[:3]) if self._registered and code[0].isalpha() else ()
        return next((self._registered[words[:n]] for n in (3, 2, 1) if words[:n] in self._registered), "")

    def _said(self, node: _Node, lead: list[_Node], *, in_menu: bool) -> list[Said] | None:
        if node.children or _NEVER_SAY.match(node.statement.code):
            return None
        lines = said_in(node.statement, self._file, paragraph_end=self._paragraph_end, in_menu=in_menu)
        if lines is None:
            return None
        before = [each.statement.code for each in lead]
        remark = next((each.remark for each in (node, *lead) if each.remark), None)
        said: list[Said] = []
        for line in lines:
            if line.text != "{clear}":  # In a monologue it is a statement, and no dialogue.
                said.append(line._replace(lead=tuple(before), remark=remark))
            before, remark = [], None
        return said

    def _menu(self, menu: _Node, outer_label: str, lead: list[_Node]) -> Iterator[Part]:
        for node in menu.children:  # Wherever its line of dialogue stands, the engine says it first.
            yield from (each for each in self._said(node, lead, in_menu=True) or () if each.who)
        for node in menu.children:
            statement = node.statement
            first = statement.strings[0] if statement.strings else None
            if first and first.start == statement.start and (node.children or first.end == statement.end):
                yield Choice(statement.row, first.as_dialogue, node.remark, is_caption=not node.children)
                if node.children:
                    yield from self._story(node.children, outer_label)
                    yield BranchEnd()

    def _other(self, node: _Node, outer_label: str) -> Iterator[Part]:
        code = node.statement.code
        if monologue := _MONOLOGUE.match(code):
            self._paragraph_end = _PARAGRAPH_ENDS[monologue[1]]
        if setting := _SET_FOR_LANGUAGE.match(code):
            yield from self._code(node, setting[1])
        elif not re.match(r"(?:translate|testcase|testsuite)\s", code):
            yield from self._code(node, None)
        if jump := _JUMP.match(code):
            target, returns_to = (outer_label + name if name[:1] == "." else name for name in (jump[1], jump[2] or ""))
            yield Jump(target)
            if returns_to:
                yield Label(returns_to)

    def _code(self, node: _Node, language: str | None) -> Iterator[Code]:
        statement = node.statement
        if style := _STYLE.match(statement.code):
            for each in (node, *node.children):
                if font := _FONT.search(each.statement.code):
                    yield from style_font(style[1], font[1], each.statement.row, language)
        if "register" in statement.code and (registers := _REGISTERS.search(statement.code)):
            self._registered[tuple(registers[1].split())] = statement.code
        yield Code(statement, language)
        for child in node.children:
            yield from self._code(child, language)


def _tree(file: str, blocks: Iterable[Block]) -> list[_Node]:
    top: list[_Node] = []
    open_nodes: list[_Node] = []
    comments: list[Statement] = []
    for statement in (each for block in blocks for each in (block.head, *block.body)):
        if statement.is_comment:
            comments = (
                [*comments[-5:], statement] if comments and comments[-1].row == statement.row - 1 else [statement]
            )
            continue
        while open_nodes and open_nodes[-1].statement.indent >= statement.indent:
            open_nodes.pop()
        if len(open_nodes) > MAX_NESTING:
            raise BadFile(file, f"Blocks are nested more than {MAX_NESTING} deep.", "Flatten them.", statement.row)
        node = _Node(statement, _remark(comments) if comments and statement.row - comments[-1].row <= 2 else None)
        (open_nodes[-1].children if open_nodes else top).append(node)
        open_nodes.append(node)
        comments = []
    return top


def _remark(comments: list[Statement]) -> str | None:
    """Statements that were commented out tell a translator nothing."""
    rows = [row for comment in comments if (row := comment.code.strip("#=-* ")) and not _OLD_CODE.match(row)]
    remark = " ".join(rows)
    return (remark if len(remark) <= _LONGEST_REMARK else f"{remark[: _LONGEST_REMARK - 1]}…") or None
