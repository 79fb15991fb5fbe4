"""A project's tags as a thesaurus in SKOS."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from keyspan.errors import InputError, OptionError, option, require
from keyspan.readers.keyphrases import subjects_of
from keyspan.readers.skos import KEYSPAN
from keyspan.text.folding import fold
from keyspan.text.same_term import closed_form
from keyspan.workbench.project import Project
from keyspan.workbench.records import TermRecord
from keyspan.workbench.shareable import exported_terms
from keyspan.workbench.vocabulary_table import rules_of
from keyspan.writers import ending_of

_FORMATS = {".rdf": "pretty-xml", ".xml": "pretty-xml", ".nt": "nt"}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_skos(project: Project, path: Path, base: str = "") -> str:
    """A concept for each tag, named by its type and name; and a collection for each type."""
    require("rdflib", "thesaurus")
    from rdflib import RDF, SKOS, Graph, Literal, Namespace, URIRef

    base = base or f"urn:keyspan:{quote(project.store.path.stem, '')}:"
    if not subjects_of(base):
        raise OptionError(
            f"{option('base_uri')} is {base!r}. Give one such as https://example.org/terms/."
        )
    graph, scheme, language = Graph(), URIRef(base), project.store.settings.language
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    terms = exported_terms(project)
    accepted = [term for term in terms if term.state == "accepted"]
    if not accepted:
        raise InputError("No term is accepted yet. Accept some, then export them.")

    def literal(text: str, language: str | None = None) -> Literal:
        return Literal(_NOT_IN_XML.sub(" ", text), language)

    own = Namespace(KEYSPAN)
    graph.bind("keyspan", own)
    for term in accepted:
        group = URIRef(base + quote(term.type or "untyped", ""))
        concept = URIRef(f"{group}/{quote(term.name, '', errors='replace')}")
        texts = [(SKOS.prefLabel, term.name), (SKOS.scopeNote, term.notes)]
        texts += [(SKOS.altLabel, form) for form in term.forms if fold(form) != fold(term.name)]
        rules = [("type", term.type), *rules_of(term, project.store.settings, term.type).items()]
        rules += [("spelling", form) for form in term.forms]
        graph += [(concept, RDF.type, SKOS.Concept), (concept, SKOS.inScheme, scheme)]
        graph += [(concept, kind, literal(text, language)) for kind, text in texts if text]
        graph += [(concept, own[name], literal(text)) for name, text in rules if text]
        if term.type:
            graph += [(group, RDF.type, SKOS.Collection), (group, SKOS.member, concept)]
            graph.add((group, SKOS.prefLabel, literal(term.type, language)))
    graph += [(scheme, own["except"], literal(form)) for form in _exceptions(terms, language)]
    return graph.serialize(format=_FORMATS.get(ending_of(path), "turtle"))


def _exceptions(terms: Sequence[TermRecord], language: str) -> list[str]:
    """Return the spellings of an accepted term that the user took out of it."""
    forms = [(form, term.state == "accepted") for term in terms for form in term.forms]
    taken = {closed_form(form, language) for form, is_accepted in forms if is_accepted}
    return [
        form
        for form, is_accepted in forms
        if not is_accepted and closed_form(form, language) in taken
    ]
