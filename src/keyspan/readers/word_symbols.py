"""Word's symbols and equations as plain text."""

from typing import Any

from lxml import etree

# Adobe's Symbol encoding, from code 0x20 and from 0xA1. Its m is given as the micro sign, which
# is what keyboards type in units.
_LOW = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?"
    "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
)
_HIGH = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
_SYMBOLS = dict(enumerate(_LOW, 0x20)) | dict(enumerate(_HIGH, 0xA1))
_PRIVATE = 0xF000  # Word adds this to the codes of a symbol font
_PRIVATE_SYMBOLS = {_PRIVATE + code: character for code, character in _SYMBOLS.items()}
_ALL_SYMBOLS = _SYMBOLS | _PRIVATE_SYMBOLS


def from_symbol_font(text: str, every: bool) -> str:
    """`every` character is in the Symbol font, or else just those with its private codes."""
    return text.translate(_ALL_SYMBOLS if every else _PRIVATE_SYMBOLS)


def symbol(font: str, code: int) -> str:
    if font == "Symbol":
        return _ALL_SYMBOLS.get(code, " ")
    is_picture = code >> 8 == _PRIVATE >> 8 or "dings" in font.lower()
    return " " if is_picture else chr(code)


def equation_text(element: Any) -> str:
    """On one line, with subscripts run in, as in CO2."""
    tag = etree.QName(element).localname
    if tag == "t":
        return element.text or ""
    if tag in ("del", "moveFrom") or tag.endswith("Pr"):
        return ""
    parts = [text for child in element.iterchildren("*") if (text := equation_text(child))]
    if tag == "d":
        opening, closing = _sign(element, "begChr", "("), _sign(element, "endChr", ")")
        return opening + _sign(element, "sepChr", "|").join(parts) + closing
    if tag == "nary":
        return " ".join([_sign(element, "chr", "∫"), *parts])
    if tag == "rad":
        return "√" + "".join(parts[-1:])
    return {"f": "/", "func": " ", "eqArr": " ", "m": " ", "mr": " "}.get(tag, "").join(parts)


def _sign(element: Any, name: str, default: str) -> str:
    found = element.find(f"*/{{*}}{name}")
    return default if found is None else "".join(found.attrib.values())
