"""`[patch]`: what goes into the zip that players install."""

from rentl_schemas.base import Settings
from rentl_schemas.primitives import Language, Text


class PatchConfig(Settings):
    credits: Text | list[Text] = []
    """Who made the translation, for the players' README: a text, or a list of lines."""
    font: Text | dict[Language, Text] | None = None
    """A font file that the patch carries and the game then uses: one for all, or `{ ko = "fonts/Nanum.ttf" }`."""

    def font_for(self, language: str) -> str | None:
        path = self.font.get(language) if isinstance(self.font, dict) else self.font
        return path and path.replace("{language}", language)
