"""The parts that a manifest can name, each imported only when it is used.

A released version of a part never changes its output, and never leaves this table.
"""

from importlib import import_module
from typing import Any, NamedTuple

from keyspan.errors import ModelError


class PartName(NamedTuple):
    kind: str
    name: str
    version: int


_SOURCES = "keyspan.pipeline.sources"
_FEATURES = "keyspan.pipeline.features"
_SCORERS = "keyspan.pipeline.scorers"
_SELECTORS = "keyspan.pipeline.selectors"

PARTS: dict[tuple[str, str, int], str] = {
    ("analyser", "words", 1): "keyspan.text.analyser:Analyser",
    ("analyser", "words", 2): "keyspan.text.technical:TechnicalAnalyser",
    ("counts", "corpus", 1): "keyspan.pipeline.corpus:Corpus",
    ("source", "ngrams", 1): f"{_SOURCES}.ngrams:NGrams",
    ("source", "vocabulary", 1): f"{_SOURCES}.vocabulary:Vocabulary",
    ("source", "phrase_bank", 1): f"{_SOURCES}.phrase_bank:PhraseBank",
    ("source", "earlier_pass", 1): f"{_SOURCES}.earlier_pass:EarlierPass",
    ("source", "generator", 1): "keyspan.methods.generator.source:GeneratorSource",
    ("source", "concepts", 1): "keyspan.pipeline.subjects.source:Concepts",
    ("source", "common_phrases", 1): "keyspan.pipeline.encoder.bank:CommonPhrases",
    ("features", "encoder", 1): "keyspan.pipeline.encoder.scorer:Encoder",
    ("features", "position", 1): f"{_FEATURES}.position:Position",
    ("features", "boundaries", 1): f"{_FEATURES}.boundaries:Boundaries",
    ("features", "spelling", 1): f"{_FEATURES}.spelling:Spelling",
    ("features", "word_use", 1): f"{_FEATURES}.word_use:WordUse",
    ("features", "rarity", 1): f"{_FEATURES}.rarity:Rarity",
    ("features", "word_classes", 1): f"{_FEATURES}.word_classes:WordClasses",
    ("features", "parts_of_speech", 1): f"{_FEATURES}.parts_of_speech:PartsOfSpeech",
    ("features", "prominence", 1): f"{_FEATURES}.prominence:Prominence",
    ("features", "register", 1): f"{_FEATURES}.register:Register",
    ("features", "language_fit", 1): f"{_FEATURES}.language_fit:LanguageFit",
    ("features", "label_rates", 1): f"{_FEATURES}.label_rates:LabelRates",
    ("features", "base_score", 1): f"{_FEATURES}.base_score:BaseScore",
    ("features", "competition", 1): f"{_FEATURES}.competition:Competition",
    ("features", "salience", 1): f"{_FEATURES}.salience:Salience",
    ("features", "note_form", 1): f"{_FEATURES}.note_form:NoteForm",
    ("features", "agreement", 1): f"{_FEATURES}.agreement:Agreement",
    ("features", "tfidf", 1): f"{_FEATURES}.tfidf:TfIdfFactors",
    ("features", "textrank", 1): f"{_FEATURES}.textrank:WordRanks",
    ("features", "maui", 1): f"{_FEATURES}.maui:MauiFeatures",
    ("types", "linear", 1): "keyspan.pipeline.phrase_types:PhraseTypes",
    ("scorer", "boosted_trees", 1): f"{_SCORERS}.boosted_trees:BoostedTrees",
    ("scorer", "reranker", 1): f"{_SCORERS}.reranker:Reranker",
    ("scorer", "reranker", 2): f"{_SCORERS}.reranker:SparingReranker",
    ("scorer", "length_prior", 1): f"{_SCORERS}.length_prior:LengthPrior",
    ("scorer", "compound_prior", 1): f"{_SCORERS}.compound_prior:CompoundPrior",
    ("scorer", "linear", 1): f"{_SCORERS}.linear:Linear",
    ("scorer", "product", 1): f"{_SCORERS}.product:Product",
    ("scorer", "bagged_trees", 1): f"{_SCORERS}.bagged_trees:BaggedTrees",
    ("selector", "threshold", 1): f"{_SELECTORS}.threshold:Threshold",
    ("selector", "threshold", 2): f"{_SELECTORS}.threshold:NounPhraseThreshold",
    ("selector", "ranked", 1): f"{_SELECTORS}.ranked:Ranked",
    ("selector", "top", 1): f"{_SELECTORS}.top:Top",
    ("selector", "absent", 1): f"{_SELECTORS}.absent:Absent",
    ("selector", "pooled", 1): f"{_SELECTORS}.pooled:Pooled",
    ("selector", "every_match", 1): f"{_SELECTORS}.every_match:EveryMatch",
    ("method", "toolkit", 1): "keyspan.methods.toolkit.model:ToolkitWithoutNames",
    ("method", "toolkit", 2): "keyspan.methods.toolkit.model:ToolkitModel",
    ("method", "autokeygen", 1): "keyspan.methods.autokeygen.model:AutoKeyGenModel",
    ("method", "generator", 1): "keyspan.methods.generator.model:GeneratorModel",
}


def find_part(wanted: PartName, model: object) -> Any:
    """The class of a part that `model` declares."""
    if wanted not in PARTS:
        known = [str(version) for *others, version in PARTS if others == [*wanted[:2]]]
        raise ModelError(
            f"The model {model} needs version {wanted.version} of the {wanted.kind} "
            f"{wanted.name!r}, and this keyspan has {'only version ' if known else 'no such part'}"
            f"{', '.join(known)}. Upgrade keyspan to open it."
        )
    module, _, attribute = PARTS[wanted].partition(":")
    return getattr(import_module(module), attribute)


def newest(kind: str, name: str) -> Any:
    """The class that a new model takes."""
    version = max(version for *others, version in PARTS if others == [kind, name])
    return find_part(PartName(kind, name, version), "")


def name_of(part: object) -> PartName:
    home = f"{type(part).__module__}:{type(part).__qualname__}"
    return PartName(*{place: name for name, place in PARTS.items()}[home])
