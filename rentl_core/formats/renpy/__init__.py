from rentl_core.formats.renpy.format import RenpyFormat

__all__ = ["RenpyFormat"]
