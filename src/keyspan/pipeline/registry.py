"""The parts that a manifest can name, each by its kind and its name."""

from typing import Any

from keyspan.errors import ModelError
from keyspan.registry import Registry

PARTS = Registry[tuple[str, str]]()
PARTS.register(
    "keyspan.pipeline",
    {
        ("counts", "corpus"): "corpus:Corpus",
        ("source", "ngrams"): "sources.ngrams:NGrams",
        ("source", "vocabulary"): "sources.vocabulary:Vocabulary",
        ("source", "phrase_bank"): "sources.phrase_bank:PhraseBank",
        ("source", "earlier_pass"): "sources.earlier_pass:EarlierPass",
        ("source", "concepts"): "thesaurus.source:Concepts",
        ("source", "common_phrases"): "encoder.bank:CommonPhrases",
        ("features", "encoder"): "encoder.scorer:Encoder",
        ("features", "position"): "features.position:Position",
        ("features", "boundaries"): "features.boundaries:Boundaries",
        ("features", "spelling"): "features.spelling:Spelling",
        ("features", "word_use"): "features.word_use:WordUse",
        ("features", "rarity"): "features.rarity:Rarity",
        ("features", "word_classes"): "features.word_classes:WordClasses",
        ("features", "parts_of_speech"): "features.parts_of_speech:PartsOfSpeech",
        ("features", "prominence"): "features.prominence:Prominence",
        ("features", "register"): "features.register:Register",
        ("features", "language_fit"): "features.language_fit:LanguageFit",
        ("features", "label_rates"): "features.label_rates:LabelRates",
        ("features", "base_score"): "features.base_score:BaseScore",
        ("features", "competition"): "features.competition:Competition",
        ("features", "salience"): "features.salience:Salience",
        ("features", "note_form"): "migration.note_form:NoteForm",
        ("features", "agreement"): "features.agreement:Agreement",
        ("features", "tfidf"): "features.tfidf:TfIdfFactors",
        ("features", "textrank"): "features.textrank:WordRanks",
        ("types", "linear"): "phrase_types:PhraseTypes",
        ("scorer", "boosted_trees"): "scorers.boosted_trees:BoostedTrees",
        ("scorer", "reranker"): "scorers.reranker:Reranker",
        ("scorer", "length_prior"): "scorers.length_prior:LengthPrior",
        ("scorer", "compound_prior"): "scorers.compound_prior:CompoundPrior",
        ("scorer", "linear"): "scorers.linear:Linear",
        ("scorer", "product"): "scorers.product:Product",
        ("selector", "threshold"): "selectors.threshold:Threshold",
        ("selector", "ranked"): "selectors.ranked:Ranked",
        ("selector", "top"): "selectors.top:Top",
        ("selector", "absent"): "selectors.absent:Absent",
        ("selector", "pooled"): "selectors.pooled:Pooled",
        ("selector", "every_match"): "selectors.every_match:EveryMatch",
    },
)


def find_part(kind: str, name: str, model: object) -> Any:
    """Return the class of a part that `model` declares."""
    if (kind, name) not in PARTS:
        raise unknown_part(kind, name, model)
    return PARTS[kind, name]


def unknown_part(kind: str, name: str, model: object) -> ModelError:
    return ModelError(
        f"The model {model} needs the {kind} {name!r}, and this keyspan has no such part. "
        "Upgrade keyspan to open it."
    )
