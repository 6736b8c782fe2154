from rentl_core.formats.po.format import PoFormat

__all__ = ["PoFormat"]
