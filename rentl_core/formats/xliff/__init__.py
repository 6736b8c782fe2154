from rentl_core.formats.xliff.format import XliffFormat

__all__ = ["XliffFormat"]
