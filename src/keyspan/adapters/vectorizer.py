"""The scikit-learn transformer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from keyspan.api.model import Model, load
from keyspan.arrays import Array
from keyspan.document import Keyphrase
from keyspan.errors import InputError, OptionError
from keyspan.pipeline.limits import Count
from keyspan.readers import PhraseList, Source
from keyspan.readers.columns import surely_names_text
from keyspan.readers.options import Fields
from keyspan.text.detection import AUTO
from keyspan.text.lang import language_code
from keyspan.text.same_term import term_key, term_name


class KeyphraseVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns texts into a sparse matrix of the scores of their keyphrases.

    Spellings of one phrase share a column. Its methods are those of any scikit-learn transformer.

    Args:
        model: A model, or its name or folder.
        k, absent, min_words, max_words, seeds, exclude, vocabulary: As for `Model.extract`.
        language: As for `load`.
        min_df: The least number of documents in which a column's phrase is a keyphrase. A float
            is their share.
        max_features: The most columns; those of the most documents are kept.
        binary: Whether to give 1 in place of a score.
        n_jobs: Processes to use, or -1 for one on each core.

    Example:
        >>> notes = ["Replace the hydraulic pump.", "HYDRAULIC PUMPS", "Check the drive belt."]
        >>> vectorizer = keyspan.KeyphraseVectorizer(k=1, binary=True)
        >>> vectorizer.fit_transform(notes).toarray().tolist()
        [[0.0, 1.0], [0.0, 1.0], [1.0, 0.0]]
        >>> vectorizer.get_feature_names_out().tolist()
        ['drive belt', 'hydraulic pump']
    """

    def __init__(
        self,
        model: Model | str | Path | None = None,
        *,
        k: Count | None = None,
        absent: Count = "auto",
        min_words: int = 1,
        max_words: int | None = None,
        seeds: Collection[str] = (),
        exclude: PhraseList = (),
        vocabulary: PhraseList | None = None,
        language: str | None = None,
        min_df: int | float = 1,
        max_features: int | None = None,
        binary: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.model, self.k, self.language, self.n_jobs = model, k, language, n_jobs
        self.min_words, self.max_words, self.seeds = min_words, max_words, seeds
        self.min_df, self.max_features, self.binary = min_df, max_features, binary
        self.absent, self.exclude, self.vocabulary = absent, exclude, vocabulary

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def fit(self, texts: Source, y: object = None) -> Self:
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Source, y: object = None) -> csr_matrix:
        self._check_limits()
        found = list(self._keyphrases(texts))
        least = self.min_df if isinstance(self.min_df, Integral) else self.min_df * len(found)
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for own in found:
            for form, keyphrase in own.items():
                spellings[form][_name(keyphrase)] += 1
        frequent = [form for form, own in spellings.items() if own.total() >= least]
        frequent.sort(key=lambda form: (-spellings[form].total(), form))
        if not frequent:
            raise InputError(
                f"No keyphrase is in {least:g} of the texts. Give more, or lower min_df."
            )
        language = self._language()
        names = {
            form: term_name(spellings[form], language) for form in frequent[: self.max_features]
        }
        self.columns_ = {
            form: index for index, form in enumerate(sorted(names, key=names.__getitem__))
        }
        self.vocabulary_ = {names[form]: column for form, column in self.columns_.items()}
        return self._matrix(iter(found))

    def transform(self, texts: Source) -> csr_matrix:
        check_is_fitted(self)
        return self._matrix(self._keyphrases(texts))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), object)

    def _check_limits(self) -> None:
        min_df: Any = self.min_df
        is_count = isinstance(min_df, Integral) and int(min_df) >= 0
        if not (is_count or (isinstance(min_df, Real) and 0 <= float(min_df) <= 1)):
            raise OptionError(f"min_df is {min_df!r}. Give a count, or a share from 0.0 to 1.0.")
        most: Any = self.max_features
        if most is not None and not (isinstance(most, Integral) and int(most) >= 1):
            raise OptionError(f"max_features is {most!r}. Give a whole number from 1, or None.")

    def _model(self) -> Model:
        return self.model if isinstance(self.model, Model) else load(self.model)

    def _language(self) -> str:
        is_chosen = self.language not in (None, AUTO)
        return language_code(str(self.language)) if is_chosen else self._model().language

    def _keyphrases(self, texts: Any) -> Iterator[dict[str, Keyphrase]]:
        """Each document's, by what their spellings have in common."""
        is_table = len(getattr(texts, "shape", ())) == 2
        if is_table and not surely_names_text(
            list(map(str, getattr(texts, "columns", ()))), Fields()
        ):
            texts = _joined_columns(texts)
        results = self._model().pipe(
            texts,
            self.k,
            self.absent,
            exclude=self.exclude,
            vocabulary=self.vocabulary,
            language=self.language,
            min_words=self.min_words,
            max_words=self.max_words,
            seeds=self.seeds,
            jobs=effective_n_jobs(self.n_jobs),
        )
        language = self._language()
        form = cache(lambda name: term_key(name, language))
        for _, found in results:
            yield {
                keyphrase.uri or form(_name(keyphrase)): keyphrase for keyphrase in reversed(found)
            }

    def _matrix(self, found: Iterator[dict[str, Keyphrase]]) -> csr_matrix:
        values, columns, bounds = [], [], [0]
        for own in found:
            known = sorted((self.columns_[form], form) for form in own if form in self.columns_)
            columns += [column for column, _ in known]
            values += [1.0 if self.binary else own[form].score for _, form in known]
            bounds.append(len(columns))
        shape = len(bounds) - 1, len(self.columns_)
        return csr_matrix((values, columns, bounds), shape, dtype=float)


def _joined_columns(table: Any) -> list[str]:
    """Return each row's texts as one. A ColumnTransformer means all the columns that it gives."""
    rows = np.asarray(table, object).tolist()
    return ["\n\n".join(cell for cell in row if isinstance(cell, str)) for row in rows]


def _name(keyphrase: Keyphrase) -> str:
    return keyphrase.label or keyphrase.lemma or keyphrase.phrase
