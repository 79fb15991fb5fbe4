"""The terms of a whole corpus, ranked, each with its variants."""

from collections.abc import Callable
from functools import partial

from keyspan.corpus.spool import Spool
from keyspan.corpus.tally import add_up
from keyspan.document import Term
from keyspan.parallel import Workers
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
    cluster: str | None = None,
    announce: Callable[[str], None] = lambda step: None,
) -> list[Term]:
    """The corpus's words and phrases, best first, with their misspellings and abbreviations."""
    code, workers = language_code(language or "en"), Workers(jobs, cluster)
    corpus = Spool(warning_of_language(as_documents(documents), code))
    announce("Grouping variants")
    count = partial(Neighbours.of, language=code)
    neighbours = add_up(workers.results(count, corpus), count([]))
    grouping = Grouping.of(Lexicon.of(neighbours, code), code)

    announce("Ranking terms")
    vote = Votes(grouping)
    votes = add_up(workers.results(vote, corpus), vote([]))

    announce("Collecting spellings")
    find = partial(find_spellings, grouping=grouping, keys=best_keys(votes))
    return ranked(votes, count_spellings(workers.map_batches(find, corpus)), grouping)
