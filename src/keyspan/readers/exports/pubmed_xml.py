"""PubMed's XML."""

from keyspan.readers.exports import entries, formulas
from keyspan.readers.exports.xml_records import Element, first, place_of, read_records, texts
from keyspan.readers.source import File, Reading


def read(file: File) -> Reading:
    articles = read_records(file, "PubmedArticle", "PubmedBookArticle")
    return entries.documents(file, ((place_of(article), _entry(article)) for article in articles))


def _entry(article: Element) -> dict[str, object]:
    formulas.replace_by_text(article)
    parts = article.xpath(".//Abstract/AbstractText") or article.xpath(
        ".//OtherAbstract[1]/AbstractText"
    )
    return entries.entry(
        id=first(article, "*/PMID"),
        title=first(article, ".//ArticleTitle", ".//BookTitle", ".//VernacularTitle"),
        abstract=" ".join(filter(None, map(_labelled, parts))),
        keywords=texts(article, "*/KeywordList[@Owner='NOTNLM' or not(@Owner)]/Keyword"),
        index_terms=texts(
            article, ".//MeshHeading/DescriptorName | */KeywordList[@Owner!='NOTNLM']/Keyword"
        ),
        date=first(article, ".//PubDate/Year", ".//PubDate/MedlineDate", ".//ArticleDate/Year"),
        # The list of references has ids too.
        doi=first(
            article, "*/ArticleIdList/ArticleId[@IdType='doi']", ".//ELocationID[@EIdType='doi']"
        ),
    )


def _labelled(part: Element) -> str:
    """As MEDLINE writes it, so that both exports give one text."""
    label, text = part.get("Label"), first(part, ".")
    return f"{label}: {text}" if text and label and label != "UNLABELLED" else text
