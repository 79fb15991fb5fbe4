"""The output of a run so far, and the record from which a later run can go on."""

import gzip
import json
import os
import shutil
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path

from keyspan import __version__, writers
from keyspan.bulk.shards import Outcome, Shard, Task
from keyspan.errors import InputError, option
from keyspan.readers.tally import Tally
from keyspan.runtime.atomic import replacing

_SECONDS_BETWEEN_RECORDS = 1.0


@dataclass
class State:
    settings: dict[str, str]
    largest: int  # file that a worker reads, which decides where shards end
    shards: int = 0
    checksum: int = 0  # of the input of those shards
    documents: int = 0
    length: int = 0  # of their lines, in bytes
    tally: Tally = field(default_factory=Tally)  # of the files that workers read


class Journal:
    """JSON Lines grow as `OUTPUT.partial`. Other formats are made from their lines at the end."""

    def __init__(
        self, output: Path, task: Task, settings: Mapping[str, object], largest: int, resume: bool
    ) -> None:
        self._name, self._output, self._task = output, output.resolve(), task
        self.folder = self._output.with_name(f"{self._output.name}.resume.partial")
        self._record = self.folder / "state.json"
        self._is_output = task.format_name == "jsonl"
        self.is_compressed = self._is_output and writers.is_compressed(output)
        beside = self._output.with_name(f"{self._output.name}.partial")
        self._lines = beside if self._is_output else self.folder / "lines"

        given = {name: str(value) for name, value in settings.items()}
        self.state = State({"version of keyspan": __version__, **given}, largest)
        if resume and self._record.exists():
            self.state = self._recorded()
        else:
            shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(_folder_mode(self._output), parents=True, exist_ok=True)
        self._stream = self._lines.open("ab")
        if self._output.exists():
            self._lines.chmod(self._output.stat().st_mode | 0o200)
        self._stream.truncate(self.state.length)
        self._recorded_at = float("-inf")

    def remaining(self, shards: Iterator[Shard]) -> Iterator[Shard]:
        checksum = 0
        for shard in islice(shards, self.state.shards):
            checksum = shard.checksum(checksum, self._task.layout.keep_fields)
        if checksum != self.state.checksum:
            raise self._refusal("the input that it had read has changed")
        return shards

    def add(self, shard: Shard, outcome: Outcome) -> None:
        self._stream.write(outcome.content)
        if outcome.part:
            with outcome.part.open("rb") as part:
                shutil.copyfileobj(part, self._stream)
            outcome.part.unlink()
        self._stream.flush()
        state, tally = self.state, deepcopy(self.state.tally)
        tally.add(outcome.tally)
        self.state = State(
            state.settings,
            state.largest,
            state.shards + 1,
            shard.checksum(state.checksum, self._task.layout.keep_fields),
            state.documents + len(outcome.ids),
            os.fstat(self._stream.fileno()).st_size,
            tally,
        )
        if time.monotonic() - self._recorded_at > _SECONDS_BETWEEN_RECORDS:
            self._write_record()

    def finish(self) -> None:
        if self.is_compressed and not self.state.length:
            self._stream.write(gzip.compress(b"", mtime=0))
            self._stream.flush()
        self._write_record()
        self._stream.close()
        if self._is_output:
            self._lines.replace(self._output)
        else:
            with self._lines.open(encoding="utf-8", newline="\n") as lines:
                writers.write(lines, self._task.format_name, self._name, self._task.layout)
        shutil.rmtree(self.folder, ignore_errors=True)

    def close(self) -> None:
        """After a failure, keep what a later run can resume from, and nothing else."""
        if not self._stream.closed:
            # On a full disk this fails too, and the last record that was written stands.
            with suppress(OSError), self._stream:
                if self.state.documents:
                    self._write_record()
        if self.state.documents and self._record.exists():
            for part in set(self.folder.iterdir()) - {self._record, self._lines}:
                part.unlink(missing_ok=True)
        else:
            self._lines.unlink(missing_ok=True)
            shutil.rmtree(self.folder, ignore_errors=True)

    def _write_record(self) -> None:
        os.fsync(self._stream.fileno())
        with replacing(self._record) as stream:
            stream.write(json.dumps(asdict(self.state)).encode())
        self._recorded_at = time.monotonic()

    def _recorded(self) -> State:
        try:
            values = json.loads(self._record.read_bytes())
            state = State(**values | {"tally": Tally(**values["tally"])})
        except (ValueError, TypeError, KeyError) as error:
            raise self._refusal(f"{self._record} is damaged") from error
        for name, value in self.state.settings.items():
            if state.settings.get(name) != value:
                raise self._refusal(f"it had another {name}")
        if not self._lines.exists() or self._lines.stat().st_size < state.length:
            raise self._refusal(f"{self._lines} is missing or cut short")
        return state

    def _refusal(self, cause: str) -> InputError:
        return InputError(
            f"Cannot resume the run into {self._name}: {cause}. Leave out {option('resume')} to "
            "start again."
        )


def _folder_mode(output: Path) -> int:
    """Return rights that open the journal only to those who may read the earlier output."""
    if not output.exists():
        return 0o777
    mode = output.stat().st_mode
    return 0o700 | (0o070 if mode & stat.S_IRGRP else 0) | (0o007 if mode & stat.S_IROTH else 0)
