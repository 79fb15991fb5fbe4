"""Tokens that keep chemical names, formulas and symbols whole."""

import re
import unicodedata
from collections.abc import Iterator

import regex

from keyspan.text import english
from keyspan.text.dictionary import is_conjugated
from keyspan.text.language import Kind
from keyspan.text.technical import function_words
from keyspan.text.technical.markup import INNER_SPACE
from keyspan.text.words import ADDRESS, HYPHENS, LINE_BREAK, PIECE, Role, Runs, fold

_IN_BRACKETS = rf"[\p{{L}}\p{{N}},'′+{INNER_SPACE}-]{{1,100}}+"
_ELEMENT = r"\p{Lu}\p{Ll}"
_TOKEN = rf"""
    (?P<dropped>(?=[^.:@-]{{0,64}}+[.:@-]\S)(?:{ADDRESS}))
  | (?P<word>
        (?i:w/(?:out|o)?(?!\w)|w/(?=new\b))
      | \p{{L}}(?:\.\p{{L}}){{1,7}}+(?!\w)\.?
      | (?: \.(?=NET\b)
          | \([\dRSEZ±+−,-]{{1,12}}+\)-                         # (R)-limonene
          | \((?:\p{{Lu}}\p{{Ll}}?\d{{0,2}}){{1,6}}+\)(?=\d)    # (NH4)2SO4
          | \[(?=\d{{0,3}}\p{{L}}){_IN_BRACKETS}\]-?            # [18F]FDG
        )?
        {PIECE}
        (?:
            (?: [{HYPHENS}/'’&_·]
              | (?<=\d)[.,](?=\d)
              | \.(?=(?:js|NET)\b)
              | (?<=\b[NOS\p{{Greek}}]),(?=[NOS\p{{Greek}}]['’′]?-)
              | (?<=[\dNO])['’′]{{1,2}}[,-](?=\w)               # 5′-nucleotidase
              | (?<=\b{_ELEMENT}|\p{{Lu}}\d):(?=\p{{Lu}}(?!\p{{Ll}}{{2}}))   # Er:YAG
              | (?<=\p{{Lu}}\d?):(?={_ELEMENT}\d?\b)            # ZnO:Al
              | -?\({_IN_BRACKETS}\)-?
              | -?\[{_IN_BRACKETS}\]-?                          # benzo[a]pyrene
              | (?<=\p{{Lu}}\p{{Ll}}?\d?)\+{{1,2}}[/-]          # Na+/K+, Ca2+-binding
            ){PIECE}
        )*+
        (?: (?<=[Pp]oly|[Bb]is|[Tt]ris)\({_IN_BRACKETS}\)       # poly(lactic acid)
          | (?<=\b\p{{Lu}}\p{{Ll}}?)\([IV]{{1,4}}\) | \([IV]{{2,4}}\)     # Cr(VI)
          | (?:\+\+?|\#|[⁺⁻])(?![\p{{L}}\p{{N}}])
        )?
      | (?:\[(?=\d{{0,3}}\p{{L}}){_IN_BRACKETS}\]){{2,4}}       # [Bmim][PF6]
    )
  | (?P<line_break>{LINE_BREAK})
  | [^ \p{{Zs}}\p{{Cf}}]
"""
# "TEETH&OIL" is two words, and "R&D" one. Only plain words stand on both sides.
_AND = regex.compile(r"(?<=\p{L}{3})(&)(?=\p{L}{3})")
# "IRE1/XBP1s" is two names, and "IRE1-dependent" a name and a word.
_NAMES = re.compile(r"[A-Za-z][A-Za-z\d-]+[A-Za-z\d](?:/[A-Za-z][A-Za-z\d-]+[A-Za-z\d])+")
_NAME_AND_WORD = re.compile(r"([A-Z]{2}[A-Za-z]*-?\d+[A-Za-z]?)-([a-z]{4,})")
_GAPS = regex.compile(rf"[{HYPHENS}/:()\[\]\s]+")
_WITH = {"w/": "with", "w/o": "without", "w/out": "without"}
_GREEK_NAMES = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}


class TechnicalRuns(Runs):
    TOKEN = _TOKEN

    def word_records(self, start: int, text: str) -> Iterator[bytes]:
        if fold(text) in _WITH and self.language.is_english:
            yield self.place(start, text) + self.describe(_WITH[fold(text)])
            return
        for piece in _pieces(text):
            if piece in ("&", "/"):
                yield self.place(start, piece) + self.mark(piece)
            elif named := _NAME_AND_WORD.fullmatch(piece):
                yield from super().word_records(start, named[1])
                yield self.place(start + named.start(2), named[2], True) + self.describe(named[2])
            else:
                yield from super().word_records(start, piece)
            start += len(piece)

    def pieces(self, plain: str) -> list[str]:
        """ "α-synuclein" is "alpha-synuclein", and "Cr(VI)" is "Cr VI"."""
        if plain.isascii() and plain.isalnum():
            return [plain]
        pieces = [piece for piece in _GAPS.split(plain) if piece]
        return (
            [_GREEK_NAMES.get(one, one) for one in pieces] if self.language.is_english else pieces
        )

    def role(self, plain: str, stem: str) -> int:
        role = Runs.role(self, plain, stem)
        if role or self.language.is_english:
            return role or (plain.endswith("ed") and Role.PARTICIPLE)
        return is_conjugated(plain, self.language.code) and Role.VERB

    def listed_kinds(self) -> dict[str, Kind]:
        if not self.language.is_english:
            return function_words.kinds(self.language)
        return super().listed_kinds() | dict.fromkeys(english.TERM_WORDS, Kind.WORD)

    def listed_roles(self) -> dict[str, Role]:
        if not self.language.is_english:
            return function_words.roles(self.language)
        roles = super().listed_roles()
        in_terms = {
            **dict.fromkeys(english.CLOSE_TERMS, Role.CLOSES_TERM),
            **dict.fromkeys(english.OPEN_TERMS, Role.OPENS_TERM),
            **dict.fromkeys(english.LATIN, Role.LATIN),
        }
        return roles | in_terms | {one: role for one, role in roles.items() if role != Role.ACRONYM}


def _pieces(word: str) -> list[str]:
    if "/" in word and _NAMES.fullmatch(word):
        return re.split("(/)", word)
    return _AND.split(word) if "&" in word else [word]
