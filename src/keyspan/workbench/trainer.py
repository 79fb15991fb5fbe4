"""Retraining in another process, so that the page stays quick."""

import shutil
import tempfile
import threading
import warnings
from pathlib import Path
from typing import Any

from keyspan.api.model import load
from keyspan.errors import KeyspanError, OptionError
from keyspan.runtime.processes import Processes, WorkerDiedError
from keyspan.workbench.project import Project
from keyspan.workbench.records import Edits, Round
from keyspan.workbench.training_data import TrainingData, starting_model

FEWEST_LABELS = 5
_GROWTH = 0.1  # of the labels, from which a new round is worth its time
_STOPPED = "Training was stopped, perhaps for lack of memory."


class Trainer:
    """`model` is the newest one. It is not stored: a project's labels give it again."""

    def __init__(self, project: Project) -> None:
        self._project = project
        with project.store.reading():
            self.model = starting_model(project.store.settings)
            self._method = project.store.settings.method or self.model.method
        self._folder = tempfile.TemporaryDirectory(prefix="keyspan-")
        self._tried: set[tuple[int, int]] = set()
        self._learned_from, self._error = 0, ""
        self._thread: threading.Thread | None = None
        self._process: Processes | None = None
        self._asked = self._closed = False

    def status(self) -> dict[str, Any]:
        rounds = self._project.store.rounds
        return {
            "method": self.model.method,
            "learned_from": self._learned_from,
            "running": self._thread is not None,
            "error": self._error,
            "rounds": [vars(rounds[count]) for count in sorted(rounds)],
        }

    def retrain(self, now: bool = False) -> None:
        """Start a round if one is due, or `now`. During a round, another follows it."""
        with self._project.store.reading():
            if now and len(self._labels()) < FEWEST_LABELS:
                raise OptionError(f"Review {FEWEST_LABELS} documents or more, then retrain.")
            self._asked |= now
            if self._thread is None and self._is_due():
                self._thread = threading.Thread(target=self._rounds, daemon=True)
                self._thread.start()

    def close(self) -> None:
        with self._project.store.reading():
            self._closed, thread = True, self._thread
            if self._process:
                self._process.stop()
        if thread:
            thread.join()
        self._folder.cleanup()

    def _labels(self) -> set[tuple[int, int]]:
        reviews = self._project.reviews
        return {(number, review.version) for number, review in reviews.items() if review.keyphrases}

    def _is_due(self) -> bool:
        labels = self._labels()
        changed = len({number for number, _ in labels ^ self._tried})
        grown = changed >= max(FEWEST_LABELS, _GROWTH * len(self._tried))
        # A network trains for minutes or hours, so only when asked.
        wanted = self._asked or (grown and self._method not in ("generator", "encoder"))
        return wanted and len(labels) >= FEWEST_LABELS and not self._closed

    def _rounds(self) -> None:
        store = self._project.store
        while True:
            with store.reading():
                if not self._is_due():
                    self._thread = self._process = None
                    return
                self._tried, self._asked = self._labels(), False
                data = TrainingData.of(self._project, self._project.labelled())
                folder = Path(tempfile.mkdtemp(dir=self._folder.name))
                self._process = process = Processes(_learn, 1)
            try:
                self._adopt(len(data.labelled), process.submit((data, folder))(), folder)
            except KeyspanError as error:
                died = isinstance(error, WorkerDiedError)
                self._error = _STOPPED if died else str(error)
            except Exception as error:  # the page must not wait for ever on a round that broke
                self._error = f"Training failed: {error}"
            process.close()

    def _adopt(self, documents: int, result: Round | None, folder: Path) -> None:
        model, store = load(folder), self._project.store
        with store.writing():
            undone: Edits = {(Round, count): None for count in store.rounds if count > documents}
            store.put(undone | {(Round, documents): result})
            self.model, self._learned_from, self._error = model, documents, ""
        for earlier in set(folder.parent.iterdir()) - {folder}:
            shutil.rmtree(earlier, ignore_errors=True)


def _learn(task: tuple[TrainingData, Path]) -> Round | None:
    warnings.simplefilter("ignore")
    data, folder = task
    data.model().save(folder)
    return data.round()
