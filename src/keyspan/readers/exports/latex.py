"""The text that the LaTeX in a BibTeX field would print."""

import re

from pylatexenc import latex2text, latexwalker
from pylatexenc.latexencode import get_builtin_uni2latex_dict
from pylatexenc.macrospec import MacroSpec

_LATEX = re.compile(r"[\\{}$~]|--|``|''")
# Exports leave these bare, where LaTeX would take them for a comment or a column.
_BARE = re.compile(r"(?<!\\)[%&#]")
# A formula does not end after a space or before a digit, as two prices would.
_FORMULA_OR_DOLLAR = re.compile(r"(?<!\\)\$(?:(?!\d[^$\\^_]*+\$\d)((?:[^$\\]|\\.){1,500}+)\$)?")
_INDEX = re.compile(r"(?<!\\)[_^](?=[{\\\d+-])")  # CO$_2$ is CO2
_BRACED_INDEX = re.compile(r"(?<!\\)[_^](?=\{)")
_NAMED_SYMBOL = re.compile(r"(?:\\ensuremath\{)?\\([A-Za-z]+)\}?")
_WRAPPERS = ("texttt", "textsf", "textup", "textnormal", "textmd", "mbox", "hbox", "url")


def _contexts() -> tuple[object, object]:
    """The library drops every macro that it does not know, and some with their text."""
    parsing, printing = (one.get_default_latex_context_db() for one in (latexwalker, latex2text))
    arguments = [MacroSpec(name, "{") for name in _WRAPPERS] + [MacroSpec("href", "{{")]
    parsing.add_context_category("wrappers", macros=arguments, prepend=True)
    texts = dict.fromkeys(_WRAPPERS, "%(1)s") | {
        "href": "%(2)s",
        "LaTeX": "LaTeX",
        "TeX": "TeX",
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
    value = _BRACED_INDEX.sub("", _FORMULA_OR_DOLLAR.sub(_formula, value))
    return _DECODER.latex_to_text(_BARE.sub(r"\\\g<0>", value), latex_context=_PARSING)


def _formula(match: re.Match[str]) -> str:
    return r"\$" if match[1] is None else f"${_INDEX.sub('', match[1])}$"
