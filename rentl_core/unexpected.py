"""Whatever was raised, as an error with a cause and a next step."""

import traceback
from pathlib import Path

from rentl_core.errors import RentlError, StoreError
from rentl_core.redaction import Redactor


def as_rentl_error(raised: BaseException, redact: Redactor | None = None) -> RentlError:
    if isinstance(raised, RentlError):
        return raised
    if isinstance(raised, OSError):
        place = f"{raised.filename}: " if raised.filename else ""
        return StoreError(f"{place}{raised.strerror or raised}.", "Check the path, its permissions and the free space.")
    frames = traceback.extract_tb(raised.__traceback__)
    place = f" in {Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else ""
    return RentlError(
        (redact or Redactor())(f"rentl met a fault of its own{place}: {raised!r}."),
        "Please report it, with the traceback that RENTL_DEBUG=1 shows. Finished work is kept.",
    )
