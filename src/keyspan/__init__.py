"""Find the keyphrases of technical text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from keyspan.document import Document, Keyphrase, Reason, Span, Term
from keyspan.errors import InputError, KeyspanError, KeyspanWarning, ModelError, OptionError

if TYPE_CHECKING:
    from keyspan.adapters.vectorizer import KeyphraseVectorizer
    from keyspan.api.model import Model, extract, load
    from keyspan.api.pretraining import pretrain
    from keyspan.api.training import train
    from keyspan.evaluation import evaluate
    from keyspan.evaluation.measures import Evaluation
    from keyspan.readers import read
    from keyspan.terms import find_terms
    from keyspan.themes import find_themes
    from keyspan.themes.saving import Themes
    from keyspan.writers.frames import to_frame

__version__ = "0.1.0"
__all__ = [
    "Document",
    "Evaluation",
    "InputError",
    "Keyphrase",
    "KeyphraseVectorizer",
    "KeyspanError",
    "KeyspanWarning",
    "Model",
    "ModelError",
    "OptionError",
    "Reason",
    "Span",
    "Term",
    "Themes",
    "evaluate",
    "extract",
    "find_terms",
    "find_themes",
    "load",
    "pretrain",
    "read",
    "to_frame",
    "train",
]

# Imported on first use, so that `import keyspan` loads no library.
_HOMES = {
    "Evaluation": "evaluation.measures",
    "KeyphraseVectorizer": "adapters.vectorizer",
    "Model": "api.model",
    "evaluate": "evaluation",
    "extract": "api.model",
    "find_terms": "terms",
    "find_themes": "themes",
    "Themes": "themes.saving",
    "load": "api.model",
    "pretrain": "api.pretraining",
    "read": "readers",
    "to_frame": "writers.frames",
    "train": "api.training",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'keyspan' has no attribute {name!r}")
    return getattr(import_module(f"keyspan.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
