from collections.abc import Sequence

from rentl_core.errors import InvalidInput
from rentl_schemas.lines import Problem


class BadFile(InvalidInput):
    """A file that cannot be read or written as it is. `problems` lists its bad rows, where there are several."""

    def __init__(
        self,
        name: str,
        message: str,
        next_action: str,
        row: int | None = None,
        code: str = "parse_error",
        *,
        problems: Sequence[Problem] = (),
    ) -> None:
        super().__init__(str(Problem(file=name, row=row, message=message)), next_action, problems=problems)
        self.problem = Problem(file=name, row=row, message=f"{message} {next_action}".strip(), code=code)
