"""The data that crosses rentl's boundaries, as Pydantic models. Nothing here does I/O."""
