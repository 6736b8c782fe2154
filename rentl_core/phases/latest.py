"""Keeps `latest/` current, without losing what a person has put there or changed."""

import asyncio
import hashlib
import json
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rentl_core.errors import some_of
from rentl_core.exporting import Export, write_export
from rentl_core.files.limits import read_in_parts
from rentl_core.formats.base import SourceFile
from rentl_core.runs.paths import LATEST
from rentl_core.runs.run import Run

_CHANGED_BY_HAND = "changed-by-hand"


async def make_latest(run: Run, built: Export) -> bool:
    """Whether that changed anything."""
    latest = await asyncio.to_thread(Latest, run, built)
    if latest.is_current:
        await asyncio.to_thread(latest.note_written)
        return False
    if changed := await asyncio.to_thread(latest.save_changed):
        run.attention.append(
            f"Files that were changed by hand in {LATEST}/ are replaced: {some_of(changed, 3)}. Copies are in "
            f"{latest.copies}. To keep such a change, make it a correction with `rentl review import`."
        )
    if foreign := await asyncio.to_thread(latest.foreign_files):
        names = some_of([file.name for file in foreign], 3)
        run.journal.warn(f"{LATEST}/{built.name} has files that rentl did not write, and they stay: {names}.")
    await asyncio.to_thread(latest.note_written, keep_earlier=True)  # A kill may leave either.
    whole = replace(built, content=[*built.content, *foreign]) if isinstance(built.content, list) else built
    await write_export(whole, latest.path)
    await asyncio.to_thread(latest.note_written)
    return True


async def is_behind(run: Run, built: Export) -> bool:
    latest = await asyncio.to_thread(Latest, run, built)
    return bool(latest.present) and not latest.is_current


class Latest:
    """One export's place in `latest/`. Files go by their names within `latest/`. Its methods block."""

    def __init__(self, run: Run, built: Export) -> None:
        self._run, self._name = run, built.name
        self._folder = run.project.resolve(str(run.project.output_dir / LATEST), "The export folder")
        self.path = self._folder / built.name
        self.copies = run.project.output_dir / _CHANGED_BY_HAND / run.run_id
        content = built.content
        files = {file.name: [file.data] for file in content} if isinstance(content, list) else {".": content.parts()}
        self.new = {Path(built.name, name).as_posix(): _digest(parts) for name, parts in files.items()}
        paths = [path for path in (self.path, *self.path.rglob("*")) if path.is_file()]
        self.present = {path.relative_to(self._folder).as_posix(): _digest(read_in_parts(path)) for path in paths}
        self._written: dict[str, list[str]] = json.loads(run.store.latest_files.get(self._name) or "{}")

    @property
    def is_current(self) -> bool:
        ours = {name: digest for name, digest in self.present.items() if name in self.new or self._is_ours(name)}
        return ours == self.new

    def foreign_files(self) -> list[SourceFile]:
        paths = [self._folder / name for name in self.present if name not in self.new and not self._is_ours(name)]
        return [SourceFile(path.relative_to(self.path).as_posix(), path.read_bytes()) for path in paths]

    def save_changed(self) -> list[str]:
        changed = [
            name
            for name, digest in self.present.items()
            if (name in self._written or (self._written and name in self.new))
            and digest not in (self.new.get(name), *self._written.get(name, ()))
        ]
        for name in changed:
            (self.copies / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self._folder / name, self.copies / name)
        return changed

    def note_written(self, *, keep_earlier: bool = False) -> None:
        written = {name: [digest] for name, digest in self.new.items()}
        for name, digest in self.present.items() if keep_earlier else ():
            if name in self.new or self._is_ours(name):
                written.setdefault(name, []).append(digest)
        if written != self._written:
            self._run.store.latest_files.put(self._name, json.dumps(written))
            self._written = written

    def _is_ours(self, name: str) -> bool:
        """Where no run has noted what it wrote, the folders of earlier runs tell."""
        if self._written:
            return name in self._written
        return any((folder / name).exists() for folder in self._run.project.output_dir.glob("run-*"))


def _digest(parts: Iterable[bytes]) -> str:
    digest = hashlib.blake2b(digest_size=12)
    for part in parts:
        digest.update(part)
    return digest.hexdigest()
