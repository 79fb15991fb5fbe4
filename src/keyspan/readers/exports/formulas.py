"""The text that the formulas in an XML article print, whether they are in TeX or MathML."""

import html

from lxml import etree

from keyspan.readers.exports.xml_records import Element

_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def replace_by_text(article: Element) -> None:
    """Replace the content of each formula in the running text by what it prints."""
    formulas = "//*[self::inline-formula or self::math or self::tex-math]"
    outermost = "[not(ancestor::inline-formula or ancestor::disp-formula)]"
    for formula in article.xpath(f".{formulas}{outermost}"):
        text = _printed(formula)
        if text is not None:
            formula.clear(keep_tail=True)
            formula.text = text


def _printed(formula: Element) -> str | None:
    """Return one of a formula's alternative forms, or None if it is ordinary text."""
    if (mathml := next(formula.iter("math"), None)) is not None:
        return _from_mathml(mathml).translate(_INVISIBLE_OPERATORS)
    if (tex := next(formula.iter("tex-math"), None)) is None:
        return None
    if tex.xpath("parent::alternatives/math"):  # which is printed by itself
        return ""
    from keyspan.readers.exports import latex  # slow to import, and seldom needed

    return latex.decode_formula(tex.text or "")


def _from_mathml(element: Element) -> str:
    if element.tag is etree.Entity:
        return str(html.unescape(element.text))
    if element.tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if element.tag == "mspace":
        return " "
    parts = [_from_mathml(child) for child in element]
    if element.tag == "mfrac":
        return "/".join(parts)
    if element.tag == "mfenced":
        return f"{element.get('open', '(')}{','.join(parts)}{element.get('close', ')')}"
    return (element.text or "").strip() + "".join(parts)
