from rentl_core.formats.nested_json.format import JsonFormat

__all__ = ["JsonFormat"]
