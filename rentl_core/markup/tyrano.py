"""The tags of TyranoScript: KAG's, with other rules for quotes and escapes."""

from rentl_core.markup.kag import KagMarkup, tag_rules

_PLAIN_OR_QUOTED = r"""[^\[\]"'`\r\n]++|"[^"\r\n]*+"|'[^'\r\n]*+'|`[^`\r\n]*+`"""
_NESTED = r"\[(?:[^\[\]\r\n]++|\[[^\[\]\r\n]*+\])*+\]"
# Older versions take no notice of quotes, so their games may hold a lone one.
TAG = rf"(?:\[(?:{_PLAIN_OR_QUOTED}|{_NESTED})*+\]|{_NESTED})"


class TyranoMarkup(KagMarkup):
    escapes = {"[": "\\[", "\\": "\\\\"}
    other_literals = {f"\\{character}": character for character in "];*@#_/"}
    rules = tag_rules(TAG)
