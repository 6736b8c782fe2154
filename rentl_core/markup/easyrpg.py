"""The codes of RPG Maker 2000 and 2003, as they stand in EasyRPG's PO files."""

from rentl_core.markup.base import Role, Rule
from rentl_core.markup.rpgmaker import RpgMakerMarkup

NEW_PAGE = "<easyrpg:new_page>"
FIXED_ROWS = "fixed_rows"
"""The trait of a list of choices, which has a row for each, and of a database entry."""


class EasyRpgMarkup(RpgMakerMarkup):
    rules = (
        Rule(r"\\_", Role.DROPPABLE),  # Half a space.
        Rule(r"\$[A-Za-z]|%[SOVU]", Role.VALUE),  # A symbol of the game's font, and the values of a battle message.
        *RpgMakerMarkup.rules,
    )

    def faults(self, source: str, target: str) -> list[str]:
        if FIXED_ROWS not in self.traits:
            return super().faults(source, target.replace(NEW_PAGE, "") if NEW_PAGE not in source else target)
        faults = super().faults(source, target)
        if (rows := source.count("\n") + 1) != target.count("\n") + 1:
            faults.append(
                f"Keep exactly {rows} rows, one for each of the source's." if rows > 1 else "Keep it on one row."
            )
        return faults
