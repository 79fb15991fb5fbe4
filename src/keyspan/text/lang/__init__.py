"""The languages. One that has rules of its own has a module here, named by its code."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from keyspan.errors import OptionError
from keyspan.text.lang.base import Language


def _named(text: str) -> dict[str, str]:
    return dict(zip(text.split()[::2], text.split()[1::2], strict=True))


NAMES = _named("""
    ar arabic  bg bulgarian  ca catalan  cs czech  da danish  de german  el greek  en english
    es spanish  fa persian  fi finnish  fr french  he hebrew  hi hindi  hu hungarian
    id indonesian  it italian  ja japanese  nb norwegian  nl dutch  pl polish  pt portuguese
    ro romanian  ru russian  sk slovak  sv swedish  tr turkish  uk ukrainian  zh chinese
""")
# The others are told apart and named, but get only a general treatment.
ALL_NAMES = NAMES | _named("""
    af afrikaans  am amharic  az azerbaijani  be belarusian  bn bengali  cy welsh  et estonian
    eu basque  ga irish  gu gujarati  hr croatian  hy armenian  is icelandic  ka georgian
    kk kazakh  km khmer  kn kannada  ko korean  lo lao  lt lithuanian  lv latvian  mk macedonian
    ml malayalam  mn mongolian  mr marathi  mt maltese  my burmese  ne nepali  pa punjabi
    si sinhala  sl slovenian  sq albanian  sr serbian  sw swahili  ta tamil  te telugu  th thai
    tl tagalog  ur urdu  vi vietnamese
""")
NOT_IN_LATIN_LETTERS = frozenset(("ar", "bg", "el", "fa", "he", "hi", "ja", "ru", "uk", "zh"))
_CODES = {name: code for code, name in ALL_NAMES.items()} | {"no": "nb"}


def language_code(name: str) -> str:
    """Return the two-letter code for `de`, `German` or `de-AT`."""
    plain = name.strip().lower().replace("_", "-").partition("-")[0]
    code = _CODES.get(plain, plain)
    if code not in ALL_NAMES:
        raise OptionError(f"Unknown language {name!r}. Choose one of: {', '.join(NAMES)}.")
    return code


def name_of(code: str) -> str:
    return ALL_NAMES[code].title()


@cache
def get_language(code: str) -> Language:
    """Return a language's rules, or the general ones if it has no module."""
    module = f"{__name__}.{code}"
    kind = import_module(module).LANGUAGE if find_spec(module) else Language
    return kind(code, ALL_NAMES[code])
