"""Extraction from files to a file, in shards that workers share out and a later run can skip."""

from collections.abc import Callable, Collection, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from keyspan import writers
from keyspan.bulk.journal import Journal
from keyspan.bulk.shards import Outcome, Shard, Task, largest_for_a_worker, plan
from keyspan.readers.files import listed
from keyspan.readers.reader import IdWatch
from keyspan.readers.tally import Tally
from keyspan.runtime.workers import Workers

Progress = Callable[[int], None]  # told how many more documents are done


def extract_files(
    task: Task,
    inputs: Sequence[str],
    output: Path | None,
    workers: Workers,
    *,
    ignored: Collection[Path],
    settings: Mapping[str, object],
    resume: bool,
    progress: Progress,
) -> Tally:
    """Write the results to `output`, or to standard output. Resuming needs the same `settings`."""
    with ExitStack() as stack:
        files = stack.enter_context(listed(inputs, task.reader.options, ignored))
        largest = largest_for_a_worker(files, workers)
        tally = Tally()
        shards = partial(plan, files, task, tally)
        if output is None or (output.exists() and not output.is_file()):
            outcomes = _outcomes(task, shards(largest), workers, tally, progress)
            lines = (line for _, outcome in outcomes for line in writers.lines_of(outcome.content))
            writers.write(lines, task.format_name, output, task.layout)
            return tally
        journal = Journal(output, task, settings, largest, resume)
        stack.callback(journal.close)
        task = replace(task, parts=journal.folder, compress=journal.is_compressed)
        tally.add(journal.state.tally)
        remaining = journal.remaining(shards(journal.state.largest))
        # The workers must stop writing before the journal clears its folder.
        with closing(_outcomes(task, remaining, workers, tally, progress)) as outcomes:
            for shard, outcome in outcomes:
                journal.add(shard, outcome)
        journal.finish()
        return tally


def _outcomes(
    task: Task, shards: Iterator[Shard], workers: Workers, tally: Tally, progress: Progress
) -> Generator[tuple[Shard, Outcome], None, None]:
    watch = IdWatch()
    for shard, outcome in workers.map(task, shards):
        for name in outcome.ids:
            watch.see(name)
        tally.add(outcome.tally)
        progress(len(outcome.ids))
        yield shard, outcome
    tally.report()
