"""The terms of a whole corpus, ranked, each with its variants."""

from collections.abc import Callable
from functools import partial

from keyspan.corpus.spool import spooled
from keyspan.corpus.tally import add_up
from keyspan.document import Term
from keyspan.parallel import check_jobs, map_batches
from keyspan.readers import Source, as_documents
from keyspan.terms.grouping import Grouping
from keyspan.terms.lexicon import Lexicon
from keyspan.terms.neighbours import Neighbours
from keyspan.terms.ranking import Votes, best_keys, ranked
from keyspan.terms.spellings import count_spellings, find_spellings
from keyspan.text.checks import warning_of_language
from keyspan.text.language import language_code


def find_terms(
    documents: Source,
    *,
    language: str | None = None,
    jobs: int = 1,
    announce: Callable[[str], None] = lambda step: None,
) -> list[Term]:
    """The corpus's words and phrases, best first, with their misspellings and abbreviations."""
    code, jobs = language_code(language or "en"), check_jobs(jobs)
    with spooled(warning_of_language(as_documents(documents), code)) as corpus:
        announce("Grouping variants")
        parts = map_batches(partial(Neighbours.of, language=code), corpus(), jobs)
        neighbours = add_up((part for _, part in parts), Neighbours.of([], code))
        grouping = Grouping.of(Lexicon.of(neighbours, code), code)

        announce("Ranking terms")
        vote = Votes(grouping)
        votes = add_up((part for _, part in map_batches(vote, corpus(), jobs)), vote([]))

        announce("Collecting spellings")
        find = partial(find_spellings, grouping=grouping, keys=best_keys(votes))
        return ranked(votes, count_spellings(map_batches(find, corpus(), jobs)), grouping)
