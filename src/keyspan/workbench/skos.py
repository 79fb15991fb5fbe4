"""A project's tags as a thesaurus in SKOS."""

from pathlib import Path
from urllib.parse import quote

from keyspan.errors import InputError, OptionError, option, require
from keyspan.readers.keyphrases import subjects_of
from keyspan.text.folding import fold
from keyspan.workbench.project import Project
from keyspan.writers import ending_of

_FORMATS = {".rdf": "pretty-xml", ".xml": "pretty-xml", ".nt": "nt"}


def as_skos(project: Project, path: Path, base: str = "") -> str:
    """A concept for each tag, named by its type and name; and a collection for each type."""
    require("rdflib", "thesaurus")
    from rdflib import RDF, SKOS, Graph, Literal, URIRef

    base = base or f"urn:keyspan:{quote(project.store.path.stem, '')}:"
    if not subjects_of(base):
        raise OptionError(
            f"{option('base_uri')} is {base!r}. Give one such as https://example.org/terms/."
        )
    graph, scheme, language = Graph(), URIRef(base), project.store.settings.language
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    terms = [term for term in map(project.term, project.index.ranking) if term.state == "accepted"]
    if not terms:
        raise InputError("No term is accepted yet. Accept some, then export them.")
    for term in terms:
        group = URIRef(base + quote(term.type or "untyped", ""))
        concept = URIRef(f"{group}/{quote(term.name, '', errors='replace')}")
        texts = [(SKOS.prefLabel, term.name), (SKOS.scopeNote, term.notes)]
        texts += [(SKOS.altLabel, form) for form in term.forms if fold(form) != fold(term.name)]
        graph += [(concept, RDF.type, SKOS.Concept), (concept, SKOS.inScheme, scheme)]
        graph += [(concept, kind, Literal(text, language)) for kind, text in texts if text]
        if term.type:
            graph += [(group, RDF.type, SKOS.Collection), (group, SKOS.member, concept)]
            graph.add((group, SKOS.prefLabel, Literal(term.type, language)))
    return graph.serialize(format=_FORMATS.get(ending_of(path), "turtle"))
