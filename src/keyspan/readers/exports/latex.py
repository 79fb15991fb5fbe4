"""The text that the LaTeX in a BibTeX field or an article's formula would print."""

import logging
import re
import unicodedata
from functools import lru_cache

from pylatexenc import latex2text, latexwalker
from pylatexenc.latexencode import get_builtin_uni2latex_dict
from pylatexenc.macrospec import MacroSpec

from keyspan.readers.exports import units

_LATEX = re.compile(r"[\\{}$~]|--|``|''")
# Exports leave these bare, where LaTeX would take them for a comment or a column.
_BARE = re.compile(r"(?<!\\)[%&#]")
# A formula does not end after a space or before a digit, as two prices would.
_FORMULA_OR_DOLLAR = re.compile(r"(?<!\\)\$(?:(?!\d[^$\\^_]*+\$\d)((?:[^$\\]|\\.){1,500}+)\$)?")
_INDEX = re.compile(r"(?<!\\)[_^](?=[{\\\d+-])")  # CO$_2$ is CO2
_BRACED_INDEX = re.compile(r"(?<!\\)[_^](?=\{)")
_NAMED_SYMBOL = re.compile(r"(?:\\ensuremath\{)?\\([A-Za-z]+)\}?")
# Macros that print their one argument.
_WRAPPERS = (
    *("texttt", "textsf", "textup", "textnormal", "textmd", "mbox", "hbox", "url"),
    *("textsubscript", "textsuperscript", "operatorname", "boldsymbol", "mathnormal"),
)
_QUOTES = ("enquote", "mkbibquote")
# PubMed Central wraps each formula in a whole document.
_DOCUMENT_BODY = re.compile(r"\\begin\s*\{document\}(.*?)(?:\\end\s*\{document\}|\Z)", re.DOTALL)
_MATH_DELIMITER = re.compile(r"(?<!\\)\$|\\[()\[\]]")
_STYLED_LETTER = re.compile("[\U0001d400-\U0001d7ff]")  # as \mathbf{k} prints

# What the library raises on LaTeX that it cannot follow, and would also print.
DECODING_ERRORS = (RecursionError, LookupError, AttributeError, TypeError, ValueError)
logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def _contexts() -> tuple[object, object]:
    """The library drops every macro that it does not know, and some with their text."""
    parsing, printing = (
        module.get_default_latex_context_db() for module in (latexwalker, latex2text)
    )
    arguments = [MacroSpec(name, "{") for name in (*_WRAPPERS, *_QUOTES)]
    arguments.append(MacroSpec("href", "{{"))
    parsing.add_context_category("wrappers", macros=arguments, prepend=True)
    texts = dict.fromkeys(_WRAPPERS, "%(1)s") | dict.fromkeys(_QUOTES, "“%(1)s”")
    texts |= {
        "href": "%(2)s",
        "LaTeX": "LaTeX",
        "TeX": "TeX",
        "BibTeX": "BibTeX",
        "slash": "/",
        "hyphen": "-",
        "textless": "<",
        "textgreater": ">",
    }
    for code, latex in get_builtin_uni2latex_dict().items():
        if (symbol := _NAMED_SYMBOL.fullmatch(latex)) and not printing.get_macro_spec(symbol[1]):
            texts.setdefault(symbol[1], chr(code))
    macros = [latex2text.MacroTextSpec(name, text) for name, text in texts.items()]
    printing.add_context_category("wrappers", macros=macros, prepend=True)
    printing.set_unknown_macro_spec(latex2text.MacroTextSpec("", discard=False))
    return parsing, printing


_PARSING, _PRINTING = _contexts()
_DECODER = latex2text.LatexNodes2Text(_PRINTING)


def decode(value: str) -> str:
    if not _LATEX.search(value):
        return value
    return _printed(_FORMULA_OR_DOLLAR.sub(_formula, units.expand(value)))


@lru_cache(maxsize=1024)
def decode_formula(tex: str) -> str:
    """Return what a formula prints, with or without its dollar signs. A broken one is left out."""
    if body := _DOCUMENT_BODY.search(tex):
        tex = body[1]
    formula = _INDEX.sub("", units.expand(_MATH_DELIMITER.sub("", tex)))
    try:
        return " ".join(_printed(f"${formula.strip()} $").split())
    except DECODING_ERRORS:
        return ""


def _printed(latex: str) -> str:
    latex = _BARE.sub(r"\\\g<0>", _BRACED_INDEX.sub("", latex))
    text = _DECODER.latex_to_text(latex, latex_context=_PARSING)
    return _STYLED_LETTER.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)


def _formula(match: re.Match[str]) -> str:
    return r"\$" if match[1] is None else f"${_INDEX.sub('', match[1])}$"
