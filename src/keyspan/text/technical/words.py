"""Tokens that keep chemical names, formulas and symbols whole."""

import unicodedata
from collections.abc import Iterator
from functools import cache

import regex

from keyspan.text import english
from keyspan.text.language import Kind, get_language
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
_GAPS = regex.compile(rf"[{HYPHENS}/:()\[\]\s]+")
_WITH = {"w/": "with", "w/o": "without", "w/out": "without"}
_GREEK_NAMES = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}


class TechnicalRuns(Runs):
    TOKEN = _TOKEN

    def word_records(self, start: int, text: str) -> Iterator[bytes]:
        if text.isalnum():
            yield self.place(start, text) + self.describe(text)
            return
        if fold(text) in _WITH and self.language.is_english:
            yield self.place(start, text) + self.describe(_WITH[fold(text)])
            return
        for piece in _AND.split(text) if "&" in text else [text]:
            if piece == "&":
                yield self.place(start, piece) + self.mark(piece)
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
        role = super().role(plain, stem)
        if not role and plain.endswith("ed") and self.language.is_english:
            return Role.PARTICIPLE
        return role

    def listed_kinds(self) -> dict[str, Kind]:
        terms = english.TERM_WORDS if self.language.is_english else ()
        return super().listed_kinds() | dict.fromkeys(terms, Kind.WORD)

    def listed_roles(self) -> dict[str, Role]:
        roles = super().listed_roles()
        if not self.language.is_english:
            return roles
        in_terms = {
            **dict.fromkeys(english.CLOSE_TERMS, Role.CLOSES_TERM),
            **dict.fromkeys(english.OPEN_TERMS, Role.OPENS_TERM),
            **dict.fromkeys(english.LATIN, Role.LATIN),
        }
        return roles | in_terms | {one: role for one, role in roles.items() if role != Role.ACRONYM}


@cache
def technical_runs(language: str) -> Runs:
    return TechnicalRuns(get_language(language))
