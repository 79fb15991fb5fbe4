"""The text that the macros of LaTeX's siunitx package print."""

import re

_PREFIXES = {
    **{"atto": "a", "femto": "f", "pico": "p", "nano": "n", "micro": "µ", "milli": "m"},
    **{"centi": "c", "deci": "d", "hecto": "h", "kilo": "k", "mega": "M", "giga": "G"},
    **{"tera": "T", "peta": "P", "exa": "E", "kibi": "Ki", "mebi": "Mi", "gibi": "Gi"},
}
_SYMBOLS = {
    **{"meter": "m", "metre": "m", "gram": "g", "kilogram": "kg", "second": "s", "ampere": "A"},
    **{"kelvin": "K", "mole": "mol", "candela": "cd", "hertz": "Hz", "newton": "N"},
    **{"pascal": "Pa", "joule": "J", "watt": "W", "coulomb": "C", "volt": "V", "farad": "F"},
    **{"ohm": "Ω", "siemens": "S", "weber": "Wb", "tesla": "T", "henry": "H", "lumen": "lm"},
    **{"lux": "lx", "becquerel": "Bq", "gray": "Gy", "sievert": "Sv", "katal": "kat"},
    **{"radian": "rad", "steradian": "sr", "celsius": "°C", "degreeCelsius": "°C", "degree": "°"},
    **{"arcminute": "′", "arcsecond": "″", "minute": "min", "hour": "h", "day": "d"},
    **{"liter": "L", "litre": "L", "tonne": "t", "hectare": "ha", "electronvolt": "eV"},
    **{"dalton": "Da", "decibel": "dB", "bel": "B", "neper": "Np", "angstrom": "Å", "byte": "B"},
    **{"percent": "%", "um": "µm", "us": "µs", "ug": "µg", "uA": "µA", "uV": "µV", "uW": "µW"},
    **{"ul": "µl", "uL": "µL", "umol": "µmol", "kohm": "kΩ", "Mohm": "MΩ"},
}
_POWERS_BEFORE = {"square": "2", "cubic": "3"}
_POWERS_AFTER = {"squared": "2", "cubed": "3", "tothe": ""}
_UNIT_TOKEN = re.compile(r"\\([A-Za-z]+)|([^\\\s{}~.^]+)|[~.]|\\[, ]|\\(%)")

_ARGUMENT = r"\s*\{((?:[^{}]|\{[^{}]*+\})*+)\}"
_OPTIONS = r"(?:\[[^\[\]]*+\])?"
# Each macro's pattern, and what it prints. The last argument of those with {unit} is the unit.
_MACROS = [
    (re.compile(rf"\\(?:{names}){_OPTIONS}{_ARGUMENT * arguments}"), template)
    for names, arguments, template in [
        ("SIrange|qtyrange", 3, "{0} {unit} to {1} {unit}"),
        ("SI|qty|SIlist|qtylist", 2, "{0} {unit}"),
        ("si|unit", 1, "{unit}"),
        ("numrange", 2, "{0} to {1}"),
        ("num|numlist", 1, "{0}"),
        ("ang", 1, "{0}°"),
    ]
]


def expand(latex: str) -> str:
    r"""Replace each quantity by its text: `\SI{5}{\micro\meter}` by "5 µm"."""
    for pattern, template in _MACROS:
        pieces, end = list[str](), 0
        for match in pattern.finditer(latex):
            arguments = match.groups()
            text = template.format(*arguments, unit=_unit(arguments[-1]))
            # The box keeps a quantity's spaces inside a formula.
            pieces += latex[end : match.start()], rf"\mbox{{{text}}}"
            end = match.end()
        latex = "".join(pieces) + latex[end:]
    return latex


def _unit(latex: str) -> str:
    """Return a unit's symbols. A macro that is not listed, such as `\\kHz`, prints its name."""
    text, power = "", ""
    needs_space = False  # before the next unit of a product
    for macro, literal, percent in _UNIT_TOKEN.findall(latex):
        if macro == "per":
            text, needs_space = f"{text or '1'}/", False
        elif macro in _POWERS_BEFORE:
            power = _POWERS_BEFORE[macro]
        elif macro in _POWERS_AFTER:
            text += _POWERS_AFTER[macro]
        elif macro in _PREFIXES:
            text, needs_space = text + " " * needs_space + _PREFIXES[macro], False
        elif macro:
            text += " " * needs_space + _SYMBOLS.get(macro, macro) + power
            power, needs_space = "", True
        else:
            text, needs_space = text + (literal or percent or " "), False
    return text
