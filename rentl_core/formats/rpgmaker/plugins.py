"""`js/plugins.js`, and what the plugins that it turns on do to the game's windows."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from rentl_core.files.errors import BadFile
from rentl_core.formats.json_spans import Node, parse
from rentl_core.formats.rpgmaker.engines import Window, Wrapping
from rentl_core.formats.surroundings import pixels

PLUGINS_FILE = "js/plugins.js"
_LIST_START = re.compile(r"^[^/\n]*\$plugins\s*=\s*(?=\[)", re.MULTILINE)
_MESSAGE_CORE, _CORE_ENGINE = "YEP_MessageCore", "YEP_CoreEngine"
_FACE_PIXELS = 144


def plugin_list(text: str, name: str) -> Node:
    """The JSON array in the file, with the file's own positions. Raises `BadFile`."""
    if not (start := _LIST_START.search(text)):
        raise BadFile(name, "It has no list of plugins.", "Take the file from the game again.")
    return parse(re.sub(r"[^\n]", " ", text[: start.end()]) + text[start.end() : text.rfind("]") + 1], name)


def enabled(plugins: Node) -> Iterator[tuple[str, Node]]:
    """Each one's name and parameters, in the order of loading."""
    turned_on = (plugin for plugin in plugins.items() if plugin.peek("status") is True)
    return ((plugin.at("name").text.rpartition("/")[2], plugin.at("parameters")) for plugin in turned_on)


@dataclass(frozen=True)
class Plugins:
    parameters: dict[str, Node] = field(default_factory=dict[str, Node])
    """By plugin."""
    commands: Sequence[str] = ()
    """Those of `EnableWordWrap` and `DisableWordWrap` that any event gives."""

    def setting(self, plugin: str, key: str) -> str:
        return self.parameters[plugin].at(key).text.strip() if plugin in self.parameters else ""

    @property
    def has_forced_breaks(self) -> bool:
        return _MESSAGE_CORE in self.parameters

    @property
    def finds_choices_by_text(self) -> bool:
        return "ALOE_ConditionalChoices" in self.parameters

    def font_families(self, language: str) -> str:
        """What MV draws messages with."""
        stock, suffix = {"zh": ("SimHei", " CH"), "ko": ("Dotum", " KR")}.get(language[:2], ("GameFont", ""))
        core = {" CH": "Chinese Font", " KR": "Korean Font", "": "Default Font"}[suffix]
        return self.setting(_MESSAGE_CORE, f"Font Name{suffix}") or self.setting(_CORE_ENGINE, core) or stock

    def any_window(self, stock: Window) -> Window:
        """One as wide as the screen, such as that for descriptions."""
        padding = pixels(self.setting(_CORE_ENGINE, "Window Padding"))
        return replace(
            stock,
            box=self._screen_pixels or stock.box,
            frame=stock.frame if padding is None else 2 * padding,
            font=max(pixels(self.setting(_CORE_ENGINE, "Font Size")) or stock.font, 1),
        )

    def help_window(self, stock: Window) -> Window:
        wraps = self.setting(_MESSAGE_CORE, "Description Wrap") == "true"
        return replace(self.any_window(stock), wrapping="always" if wraps else "never")

    def message_window(self, stock: Window) -> Window:
        window = self.any_window(stock)
        known = {"Graphics.boxWidth": window.box, "Graphics.width": window.box, "Window_Base._faceWidth": _FACE_PIXELS}

        def size(key: str, visustella_key: str = "") -> float | None:
            return pixels(self.setting(_MESSAGE_CORE, key) or self._visustella.get(visustella_key), known)

        return replace(
            window,
            box=size("Default Width", "MessageWidth:num") or window.box,
            face=size("Face Indent") or window.face,
            font=max(size("Font Size") or window.font, 1),
            rows=max(int(size("Default Rows", "MessageRows:num") or window.rows), 1),
            wrapping=self._wrapping(),
        )

    @cached_property
    def _screen_pixels(self) -> float | None:
        """Many plugins set it, under much the same name. The last one wins."""
        settings = [setting for parameters in self.parameters.values() for setting in parameters.members()]
        widths = [pixels(value.text) for key, value in settings if key.lower().replace(" ", "") == "screenwidth"]
        return next(filter(None, reversed(widths)), None)

    def _wrapping(self) -> Wrapping:
        if not self.has_forced_breaks:
            return "never"
        if self.setting(_MESSAGE_CORE, "Word Wrapping") == "true":
            return "sometimes" if "DisableWordWrap" in self.commands else "always"
        return "sometimes" if "EnableWordWrap" in self.commands else "never"

    @cached_property
    def _visustella(self) -> dict[str, str]:
        with suppress(BadFile):
            general = parse(self.setting("VisuMZ_1_MessageCore", "General:struct") or "0", "")
            return {key: value.text for key, value in general.members()}
        return {}
