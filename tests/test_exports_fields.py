"""The titles, abstracts, keywords and DOIs of exports."""

import json

import pytest
from conftest import read

from keyspan import InputError

TEX_DOCUMENT = (
    r"\documentclass[12pt]{minimal}\usepackage{amsmath}\begin{document}$$k$$\end{document}"
)
MATHML = '<mml:math xmlns:mml="http://www.w3.org/1998/Math/MathML"><mml:mi>k</mml:mi></mml:math>'


@pytest.fixture
def ris(save):
    def read_record(*lines):
        tagged = "".join(
            f"{line[:2]}  - {line[3:]}\n" for line in ("TY JOUR", "TI T", *lines, "ER")
        )
        return read(save("a.ris", tagged))[0]

    return read_record


@pytest.fixture
def jats(save):
    def read_article(meta, title="<article-title>T</article-title>"):
        meta = f"<article-meta><title-group>{title}</title-group>{meta}</article-meta>"
        return read(save("a.xml", f"<article><front>{meta}</front></article>"))[0]

    return read_article


def terms(document):
    return document.keyphrases, document.fields["index_terms"]


def test_medline_sorts_other_terms_by_their_owner(save):
    record = (
        "PMID- 1\nTI  - T\nOTO - NASA\nOT  - Flight Experiment\nOTO - NOTNLM\nOT  - *bone loss\n"
    )
    assert terms(read(save("a.nbib", record))[0]) == (("bone loss",), ("Flight Experiment",))


@pytest.mark.parametrize("nothing", ["No terms assigned", "n/a", "N/A", "None", "-"])
def test_a_placeholder_is_no_keyword(ris, nothing):
    assert terms(ris(f"KW {nothing}")) == (None, ())
    assert ris(f"KW {nothing}", "KW Na", "KW NO").keyphrases == ("Na", "NO")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["KW Humans", "KW Acne/*therapy"], (None, ("Humans", "Acne"))),
        (["KW acne", "DB Embase"], (None, ("acne",))),
        (["KW pump", "KW FLOW", "AN WOS:0001"], (("pump",), ("FLOW",))),
        (["KW BODY size", "KW pump", "DP EBSCOhost"], (("pump",), ("BODY size",))),
        (["KW CFD", "KW human", "KW input/output"], (("CFD", "human", "input/output"), ())),
    ],
)
def test_index_terms_among_the_keywords_of_ris(ris, lines, expected):
    assert terms(ris(*lines)) == expected


@pytest.mark.parametrize(
    ("line", "doi"),
    [
        ("L3 10.1234/a", "10.1234/a"),
        ("M3 doi: 10.1234/a", "10.1234/a"),
        ("UR https://doi.org/10.1234%2Fa", "10.1234/a"),
        ("L3 https://example.org/10.1234/related", ""),
    ],
)
def test_the_doi_under_another_tag(ris, line, doi):
    assert ris(line).doi == doi


def test_jats_keeps_only_the_authors_keywords_in_the_articles_language(jats):
    article = jats(
        '<kwd-group kwd-group-type="JEL"><kwd>C22</kwd></kwd-group>'
        "<kwd-group><title>PACS</title><kwd>47.55</kwd></kwd-group>"
        '<kwd-group xml:lang="de"><kwd>Pumpe</kwd></kwd-group>'
        '<kwd-group xml:lang="en-GB" kwd-group-type="author"><kwd>pump</kwd><compound-kwd>'
        '<compound-kwd-part content-type="code">B01</compound-kwd-part>'
        '<compound-kwd-part content-type="text">seal wear</compound-kwd-part>'
        "</compound-kwd></kwd-group>"
    )
    assert terms(article) == (("pump", "seal wear"), ("C22", "47.55"))
    assert article.fields["translated_keywords"] == ("Pumpe",)


@pytest.mark.parametrize(
    "formula",
    [
        "<tex-math>$k$</tex-math>",
        f"<inline-formula><tex-math>{TEX_DOCUMENT}</tex-math></inline-formula>",
        f"<inline-formula>{MATHML}</inline-formula>",
        f"<inline-formula><alternatives>\n<tex-math>{TEX_DOCUMENT}</tex-math>\n{MATHML}\n"
        "</alternatives></inline-formula>",
    ],
)
def test_a_formula_in_jats_reads_as_it_prints(jats, formula):
    phrase = f"{formula}-means"
    article = jats(
        f"<abstract><p>{phrase}</p></abstract><kwd-group><kwd>{phrase}</kwd></kwd-group>",
        f"<article-title>{phrase}</article-title><subtitle>A study</subtitle>",
    )
    assert (article.title, article.text) == ("k-means: A study", "k-means")
    assert article.keyphrases == ("k-means",)


@pytest.mark.parametrize(
    "kind", ['abstract-type="graphical"', 'abstract-type="teaser"', 'xml:lang="de"']
)
def test_jats_takes_the_main_abstract(jats, kind):
    abstracts = f"<abstract {kind}><p>Other</p></abstract><abstract><p>Main</p></abstract>"
    assert jats(abstracts).text == "Main"


@pytest.mark.parametrize(
    ("fields", "title"),
    [
        ('title = "A " # hp # " study"', "A heat pump study"),
        ('title = HP # { in C\\# } # "and F#"', "heat pump in C# and F#"),
        (r"title = {\SI{5}{\micro\meter} films}", "5 µm films"),
        (r"title = {At \qty{3}{\kilo\gram\per\cubic\metre}}", "At 3 kg/m3"),
        ("title = {Pumps}, subtitle = {A study}", "Pumps: A study"),
    ],
)
def test_titles_in_bibtex(save, fields, title):
    [entry] = read(save("a.bib", f'@string{{hp = "heat pump"}}\n@article{{a, {fields}}}'))
    assert entry.title == title


def test_a_bibtex_entry_that_closes_early_is_refused(save):
    with pytest.raises(InputError, match="line 2: this field is outside"):
        read(save("a.bib", "@article{a,\ntitle={Pumps}},\nabstract={They leak.}\n}"))


def test_csl_json_reads_formulas_and_drops_placeholders(save):
    abstract = "<jats:p>By <jats:tex-math>$k$</jats:tex-math>-means.</jats:p>"
    item = {"id": "a", "type": "article", "title": "T", "abstract": abstract, "keyword": "n/a"}
    [entry] = read(save("a.json", json.dumps([item])), input_format="csl-json")
    assert (entry.text, entry.keyphrases) == ("By k-means.", None)
