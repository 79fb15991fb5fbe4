"""Inline LaTeX, HTML and JATS become the text that a reader would see.

Each piece of markup is known by itself and has a bounded length. So a phrase cut from a text is
read as it is there, broken markup stays text, and the time is linear.
"""

import html
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from html.entities import html5
from typing import NamedTuple

import numpy as np
import regex

from keyspan.arrays import Ints
from keyspan.text.controls import blank_controls

GAP = "\ufffc"  # stands for a formula or a citation, and so ends a phrase
INNER_SPACE = "\u202f"  # keeps "poly(lactic acid)" in one token

_LESS, _GREATER = "(?:<|&lt;)", "(?:>|&gt;)"
_PREFIX = r"(?:[a-z]{1,8}:)?"
_ATTRIBUTES = r"""(?:\s{1,9}[\w:-]{1,40}=(?:"[^"<]{0,500}"|'[^'<]{0,500}'|[^\s<>]{1,200})){0,20}"""
_ARGUMENT = r"\{(?:[^{}]|\{[^{}]{0,200}\}){0,500}+\}"
_MARKUP = rf"""
    (?:
        (?P<hidden>
            <!--.{{0,1000}}?-->
          | <(?P<element>{_PREFIX}(?:xref|annotation|script|style))\b.{{0,1000}}?</(?P=element)>
          | \\documentclass.{{0,1000}}?\\end\{{document\}}
          | \\(?:[Cc]ite[a-z]{{0,6}}|[a-zC]{{0,4}}ref|label|url|begin|end|footnote)\*?
            (?:\[[^\]]{{0,100}}\]){{0,2}}{_ARGUMENT}
        )
      | (?P<script>
            {_LESS}(?P<level>{_PREFIX}(?i:sub|sup|inf)){_ATTRIBUTES}{_GREATER}
            (?P<content>[^<>]{{1,40}}?){_LESS}/(?P=level){_GREATER}
          | (?P<level>[_^]|\\textsu(?:b|per)script)\{{(?P<content>[^{{}}]{{1,40}})\}}
        )
      | (?P<tag>{_LESS}/?{_PREFIX}(?P<name>[A-Za-z][\w-]{{0,30}}){_ATTRIBUTES}\s?/?{_GREATER})
      | (?P<entity>&(?:amp;)?(?:[A-Za-z]\w{{1,30}}|\#\d{{1,7}}|\#[xX]\p{{AHex}}{{1,6}});)
      | (?P<math>
            \$\$(?P<content>[^$]{{1,1000}}+)\$\$
          | \$(?=[^$]{{0,300}}?[\\_^])    # a formula, unless it holds prose
            (?P<content>(?:(?!(?:\ \p{{L}}{{2,30}}){{2}}\ )[^$]){{1,300}}+)\$
            # "$5 and $10" is no formula
          | \$(?P<content>(?:(?!\ \p{{L}}{{2}})[^$]){{1,100}}+)(?<![\s(/-])\$(?!\d)
          | \\\((?P<content>.{{1,300}}?)\\\) | \\\[(?P<content>.{{1,1000}}?)\\\]
        )
      | (?P<accent>
            \\(?P<mark>["'`^~])(?:(?P<letter>[A-Za-z])|\{{\\?(?P<letter>[A-Za-z])\}})
          | \\(?P<mark>[cvuH])\{{(?P<letter>[A-Za-z])\}}
        )
      | (?P<command>\\(?P<name>[A-Za-z]{{1,30}}+)(?P<opens>\{{)?)
      | (?P<escape>\\[%&\#_$])
      | (?P<space>(?<=[\w.}}])~(?=[\w\\$]) | \\[,;!\ ])
      | (?P<dash>(?<=\p{{Lu}}\p{{Ll}}{{1,20}})--(?=\p{{Lu}}))    # Fabry--Pérot
      | (?P<brace>[{{}}])
      | (?P<polymer>[Pp]oly\([\w,-]{{1,40}}+(?:\ [\w,-]{{1,40}}+){{1,4}}\))
    )
"""
_KINDS = (
    *("tag", "script", "entity", "math", "command", "accent"),
    *("escape", "space", "dash", "brace", "polymer", "hidden"),
)
_SIGNS = ("<", "&", "\\", "$", "~", "{", "}", "--", "oly(")
_ANY_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))
_INLINE_TAG = regex.compile(
    r"[abiu]|bold|em|ext-link|font|inf|inline-formula|it|italic|mark|math|m[ino]|monospace|mrow"
    r"|m?su[bp]|msubsup|mtext|(?:named|styled)-content|roman|scp?|semantics|small|span|strong"
    r"|tex-math|underline"
)
_STYLES = regex.compile(
    r"(?:text|math)[a-z]{0,6}|bf|bm|boldsymbol|cal|em|emph|it|mbox|rm|s[cfl]|tt"
)
_ACCENTS = dict(
    zip("\"'`^~cvuH", "\u0308\u0301\u0300\u0302\u0303\u0327\u030c\u0306\u030b", strict=True)
)
_COMMAND = regex.compile(r"\\([A-Za-z]+)\s*")
_LAYOUT = regex.compile(r"\\[,;!\s]|[{}_^~]")
_SYMBOL = regex.compile(r"(?:[\p{L}\p{N}]|(?<=\d)\.(?=\d)|[+-](?!\d)){1,30}")
_GREEK = regex.compile(r"\p{Greek}")
_NUMBERS = regex.compile(r"[\d\s,–\[\]-]*\d\]?|[a-z*]|(?i:tm)")
_WORD_END = regex.compile(r"(?<=\p{Ll}{4}|[.,])")
_IS_ALPHANUMERIC = np.array([chr(code).isalnum() for code in range(128)])


class Plain(NamedTuple):
    """A text without its markup."""

    text: str
    # For each piece that was replaced: its start and end in `text`, then in the text as given.
    pieces: list[tuple[int, int, int, int]]


def as_given(marked_up: Mapping[int, Plain], field: Ints, start: Ints, end: Ints) -> None:
    """Change offsets into plain texts, in place, to those into the texts as given."""
    # With each text's number in the high bits, one search serves them all.
    pieces = [(field, 0, 0, 0, 0) for field in marked_up]
    pieces += [(field, *piece) for field, plain in marked_up.items() for piece in plain.pieces]
    number, *places = np.array(sorted(pieces)).T
    first, last, given_first, given_last = places + (number << 32)
    own = np.flatnonzero(np.isin(field, number, kind="table") & (start >= 0))
    base = field[own] << 32

    offsets = start[own] + base
    piece = np.searchsorted(first, offsets, "right") - 1
    past = offsets - last[piece]
    start[own] = np.where(past < 0, given_first[piece], given_last[piece] + past) - base
    offsets = end[own] + base
    piece = np.searchsorted(first, offsets) - 1
    end[own] = given_last[piece] + np.maximum(offsets - last[piece], 0) - base


def marked_up_among(texts: Sequence[str]) -> dict[int, Plain]:
    """Those that have markup, by their numbers."""
    ends = np.cumsum(np.fromiter(map(len, texts), int, len(texts)) + 1)
    signs = np.fromiter(_places(" ".join(texts), _SIGNS), int)
    suspect = sorted(set(np.searchsorted(ends, signs, "right").tolist()))
    return {field: plain for field in suspect if (plain := without_markup(texts[field]))}


def without_markup(text: str) -> Plain | None:
    """None if the text has no markup."""
    if not _ANY_SIGN.search(text):
        return None
    parts, places, done, length = [], [], 0, 0
    starts = _places(text, (*_SIGNS, "^", "_"))
    for sign in sorted(start - text.startswith("oly(", start) for start in starts):
        match = _markup().match(text, sign) if sign >= done else None
        if match and (shown := _shown(match)) != match[0]:
            start = length + match.start() - done
            parts += [text[done : match.start()], shown]
            done, length = match.end(), start + len(shown)
            places.append((start, length, *match.span()))
    return Plain("".join(parts) + text[done:], places) if places else None


def plain_text(text: str) -> str:
    plain = without_markup(text)
    return plain.text if plain else text


def _places(text: str, signs: Sequence[str]) -> Iterator[int]:
    for sign in signs:
        position = text.find(sign)
        while position >= 0:
            yield position
            position = text.find(sign, position + len(sign))


@cache
def _markup() -> regex.Pattern[str]:
    """It is slow to compile, so it waits for a text with markup."""
    return regex.compile(_MARKUP, regex.VERBOSE | regex.DOTALL)


def _shown(match: regex.Match[str]) -> str:
    match next(kind for kind in _KINDS if match[kind] is not None):
        case "script":
            return _script(match)
        case "tag":
            return _tag(match["name"].lower())
        case "entity":
            return html.unescape(html.unescape(match[0]))
        case "math":
            return _symbol(match["content"])
        case "accent":
            return unicodedata.normalize("NFC", match["letter"] + _ACCENTS[match["mark"]])
        case "command":
            return _command(match)
        case "escape":
            return match[0][1]
        case "space":
            return " "
        case "dash":
            return "–"
        case "brace":
            return ""
        case "polymer":
            return match[0].replace(" ", INNER_SPACE)
    return GAP


def _script(match: regex.Match[str]) -> str:
    """A raised number after an ordinary word cites a source; elsewhere it is part of a formula."""
    content = plain_text(match["content"]).strip().replace("−", "-")
    is_raised = match["level"].lower().endswith(("sup", "^", "superscript"))
    if is_raised and _NUMBERS.fullmatch(content) and _WORD_END.match(match.string, match.start()):
        return GAP
    return content


def _tag(name: str) -> str:
    if _INLINE_TAG.fullmatch(name):
        return ""
    return GAP if name in ("id", "digit", "num", "date") else "\n\n"  # masks of public corpora


def _symbol(formula: str) -> str:
    """A formula that is one symbol or name, as "Λ" and "H0" are."""
    shown = _LAYOUT.sub("", _COMMAND.sub(lambda match: _character(match[1]), formula)).strip()
    return shown if _SYMBOL.fullmatch(shown) else GAP


def _command(match: regex.Match[str]) -> str:
    name = match["name"]
    shown = _character(name)
    if name in ("LaTeX", "TeX"):
        return name
    if not shown or _GREEK.match(shown):
        return shown
    if match["opens"]:
        return ""
    # A backslash also stands for a slash: "oil\water", "L\H boom", "C:\Users".
    in_a_word = match.string[match.start() - 1 : match.start()].strip("([{$} \n")
    return match[0] if in_a_word or not name.islower() else shown


def _character(command: str) -> str:
    """HTML's entities have LaTeX's names for the Greek letters and the common signs."""
    name = command.removeprefix("text").removeprefix("up").removeprefix("var")
    character = html5.get(f"{name};", GAP)
    if _GREEK.match(character):
        return character
    return "" if _STYLES.fullmatch(command) else html5.get(f"{command};", GAP)


def spelling(text: str) -> str:
    """Return a stretch of a document as a phrase: without markup, and on one line."""
    return text if text.isalnum() else " ".join(plain_text(blank_controls(text)).split())


def spellings_of(texts: list[str]) -> list[str]:
    """Return `spelling` of each run of tokens. Most are plain, and need no change."""
    codes = np.frombuffer("".join(texts).encode("ascii", "replace"), np.uint8)
    is_gap = (codes == ord(" ")) | (codes == ord("-"))
    odd = np.flatnonzero(~(_IS_ALPHANUMERIC.take(codes) | is_gap & ~np.roll(is_gap, 1)))
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)))
    spelled = texts.copy()
    for text_number in set(np.searchsorted(ends, odd, "right").tolist()):
        spelled[text_number] = spelling(texts[text_number])
    return spelled
