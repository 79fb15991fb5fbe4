"""The lines of each page, with their places and sizes, in the order they were set."""

import ctypes
import math
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from statistics import median

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from keyspan.document import MOST_CHARACTERS
from keyspan.readers.source import File, too_long

MOST_PAGES = 10_000
_PDFIUM = threading.Lock()  # it is not safe in two threads at once, even on different files
# A scan may carry a stamp, a header or a page number as text.
_MOST_STAMP_CHARACTERS, _LEAST_SCAN_SHARE = 300, 0.7
# PDFium marks a hyphen at the end of a line with \x02, and puts no line break after it.
_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")
_PLAIN = str.maketrans(
    {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
    | dict.fromkeys(range(0x20), " ")
    | {0x02: "-", 0xAD: "-", 0x2010: "-"}
)
# TeX's default fonts set an accent as a character of its own, before the letter.
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    left: float
    right: float
    depth: float  # of the baseline, in points from the top of the page
    size: float


@dataclass(frozen=True)
class Page:
    number: int
    height: float
    lines: list[Line]
    is_scan: bool


def read_pages(file: File) -> tuple[list[Page], dict[str, str]]:
    """The pages and the metadata."""
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(file.content())) as pdf:
            if len(pdf) > MOST_PAGES:
                raise file.error(f"it is past the limit of {MOST_PAGES:,} pages. Split it.")
            pages, characters = [], 0
            for number in range(1, len(pdf) + 1):
                with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    if characters > MOST_CHARACTERS:
                        raise file.error(too_long("the text"))
                    _, bottom, _, top = page.get_bbox()
                    lines = list(_lines(text, number, top))
                    pages.append(Page(number, top - bottom, lines, _is_scan(page, lines)))
            return pages, pdf.get_metadata_dict()
    except (pdfium.PdfiumError, UnicodeError) as error:
        if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise file.error("it is locked with a password. Save a copy without one.") from error
        raise file.error("it is damaged, or no PDF. Download or export it again.") from error


def _is_scan(page: pdfium.PdfPage, lines: list[Line]) -> bool:
    if sum(len(line.text) for line in lines) > _MOST_STAMP_CHARACTERS:
        return False
    areas = [_area(image) for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    return sum(areas) > (_LEAST_SCAN_SHARE * math.prod(page.get_size()) if lines else 0)


def _area(image: pdfium.PdfObject) -> float:
    """On the page: a picture fills a unit square, which it and the forms around it scale."""
    area = 1.0
    while image is not None:
        matrix = image.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        image = image.container
    return area


def _lines(text: pdfium.PdfTextPage, page: int, top: float) -> Iterator[Line]:
    # One character for each of PDFium's indexes, which its own text functions do not promise.
    codes = (raw.FPDFText_GetUnicode(text.raw, index) for index in range(text.count_chars()))
    characters = "".join(chr(code) if code < 0x110000 else " " for code in codes)
    for match in _LINE.finditer(characters):
        indexes = [index for index in range(*match.span()) if not characters[index].isspace()]
        samples = [_setting(text, index) for index in indexes[:: len(indexes) // 5 + 1]]
        baseline, size = (median(values) for values in zip(*samples, strict=True))
        if words := _clean(match[0]):
            left, right = text.get_charbox(indexes[0])[0], text.get_charbox(indexes[-1])[2]
            yield Line(words, page, left, right, top - baseline, max(round(size, 1), 1))


def _setting(text: pdfium.PdfTextPage, index: int) -> tuple[float, float]:
    """A character's baseline, and its font size as it shows."""
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(text.raw, index, x, y)
    raw.FPDFText_GetMatrix(text.raw, index, matrix)
    return y.value, raw.FPDFText_GetFontSize(text.raw, index) * math.hypot(matrix.c, matrix.d)


def _clean(line: str) -> str:
    line = line.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_PLAIN)
    line = _LOOSE_ACCENT.sub(lambda pair: pair[2].replace("ı", "i") + _ACCENTS[pair[1]], line)
    return " ".join(unicodedata.normalize("NFC", line).split())
