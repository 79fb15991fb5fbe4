"""The terms of a whole corpus, ranked, each with its variants."""

from collections.abc import Callable, Sequence
from functools import partial

from keyspan.corpus.spool import Spool
from keyspan.corpus.tally import add_up
from keyspan.document import Term
from keyspan.pipeline.storage import default_pipeline
from keyspan.readers import Source, as_documents
from keyspan.readers.reader import Reader
from keyspan.runtime.workers import Workers
from keyspan.terms.grouping import Grouping
from keyspan.terms.lexicon import Lexicon
from keyspan.terms.neighbours import Neighbours
from keyspan.terms.ranking import Votes, best_keys, ranked
from keyspan.terms.spellings import count_spellings, find_spellings
from keyspan.text.checks import warn_if_unsupported, warning_of_language
from keyspan.text.detection import AUTO, corpus_language
from keyspan.text.lang import language_code

_MOST_SCORED = 80_000_000  # bytes of text: more changes the best terms little


def find_terms(
    documents: Source,
    *,
    language: str | None = None,
    text_field: str | Sequence[str] = (),
    title_field: str | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    announce: Callable[[str], None] = lambda step: None,
) -> list[Term]:
    """Rank the words and phrases of a whole corpus.

    Args:
        documents, jobs, cluster: As for `Model.pipe`.
        language: The language of the documents. By default that of most of the first ones.
        text_field, title_field: As for `read`.
        announce: Called with the name of each step as it begins.

    Returns:
        The terms, best first, each with its other spellings. Those in `guessed` look like its
        typos or short forms: they are for a person to confirm, and count in no figure.

    Raises:
        InputError: A document cannot be read.
        OptionError: The language is unknown.

    Example:
        >>> best = keyspan.find_terms(["fuel pump leaking", "replace fuel pumps"])[0]
        >>> best.term, best.documents, best.variants
        ('fuel pump', 2, ('fuel pumps',))
    """
    code, given = corpus_language(as_documents(documents, Reader.of(text_field, title_field)))
    code, workers = (
        code if language in (None, AUTO) else language_code(str(language)),
        Workers(jobs, cluster),
    )
    warn_if_unsupported(code)
    corpus = Spool(warning_of_language(given, code))
    analyser = default_pipeline(code).analyser  # whose scores rank the terms
    sample = corpus.sample(_MOST_SCORED)
    if len(sample) < len(corpus):
        announce(f"Choosing terms in {len(sample):,} of the {len(corpus):,} documents")
    announce("Grouping variants")
    count = partial(Neighbours.of, analyser=analyser)
    neighbours = add_up(workers.results(count, sample), count([]))
    grouping = Grouping.of(Lexicon.of(neighbours, analyser), neighbours.definitions, analyser)

    announce("Ranking terms")
    vote = Votes(grouping)
    votes = add_up(workers.results(vote, sample), vote([]))

    announce("Collecting spellings")
    find = partial(find_spellings, grouping=grouping, keys=best_keys(votes))
    spellings, counts = count_spellings(workers.map_batches(find, corpus), code)
    return ranked(votes, spellings, counts, grouping)
