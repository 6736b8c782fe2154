"""Routes as games label them, and the strict ids that name runs and files."""

import hashlib
import re
from functools import lru_cache

from rentl_schemas.primitives import ROUTE_ID_PATTERN


@lru_cache(maxsize=1024)
def route_fields(label: str) -> tuple[str, str | None]:
    """A line's `route_id` and `route_label`. The id depends on the label alone, so a patch never shifts it."""
    if re.fullmatch(ROUTE_ID_PATTERN, label):
        return label, None
    letters = re.sub("[^a-z]", "", label.lower())[:24] or "route"
    digest = hashlib.sha256(label.encode(errors="surrogatepass")).digest()
    return f"{letters}_{int.from_bytes(digest[:4])}", label
