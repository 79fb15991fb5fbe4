"""A thesaurus in SKOS: Turtle, N-Triples or RDF/XML."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from keyspan.errors import option, require, warn
from keyspan.readers.entry import ROLES, Entry
from keyspan.readers.source import MOST_BYTES, File

ENDINGS = (".ttl", ".nt", ".n3", ".rdf", ".owl", ".skos", ".xml")
_TURTLE = re.compile(r"(?:#.*\s+)*(?:@?(?i:prefix|base)\s[^<]*<|<\S+>\s+<\S+>\s)")
_XML = re.compile(r"<\?xml|<!|<\w+:RDF")
KEYSPAN = "urn:keyspan:vocabulary:"  # the namespace of what SKOS has no word for
_XL = "http://www.w3.org/2008/05/skos-xl#"
_KINDS = ("prefLabel", "altLabel", "hiddenLabel")
_BASE = "urn:thesaurus:/"  # for relative URIs, which would otherwise take the file's path


def is_skos(file: File) -> bool:
    return file.ending in ENDINGS or bool(
        _TURTLE.match(file.opening()) or _XML.match(file.opening())
    )


def read(file: File, language: str) -> list[Entry]:
    """A deprecated concept is left out. The one that replaces it takes its labels and its URI."""
    require("rdflib", "thesaurus")
    from rdflib import DCTERMS, OWL, RDF, SKOS

    graph = _parsed(file)
    labels, languages = _labels(graph, language)
    concepts = set(map(str, graph.subjects(RDF.type, SKOS.Concept)))
    if not concepts:
        raise file.error("there is no skos:Concept in it. Give a thesaurus in SKOS.")

    def links(name: Any) -> list[tuple[str, str]]:
        return sorted((str(subject), str(other)) for subject, other in graph.subject_objects(name))

    deprecated = {
        resource for resource, flag in links(OWL.deprecated) if flag.lower() in ("true", "1")
    }
    concepts -= deprecated
    named = sorted(concept for concept in concepts if any(labels[concept]))
    if not named:
        raise file.error(
            f"no concept has a label in the language {language}. Its labels are in: "
            f"{', '.join(sorted(languages)) or 'none'}. Give one of those with "
            f"{option('language')}."
        )
    if len(named) < len(concepts):
        warn(
            f"{file.name}: {len(concepts) - len(named):,} concepts have no label in {language}, "
            "and are left out."
        )
    linked: list[dict[str, dict[str, None]]] = [defaultdict(dict) for _ in range(3)]
    for found, pairs in zip(
        linked,
        (
            [*links(SKOS.broader), *(link[::-1] for link in links(SKOS.narrower))],
            links(SKOS.related),
            [link[::-1] for link in links(DCTERMS.isReplacedBy) if link[0] in deprecated],
        ),
        strict=True,
    ):
        for subject, other in pairs:
            found[subject][other] = None

    def entry(uri: str) -> Entry:
        broader, related, replaces = (tuple(related[uri]) for related in linked)
        forms = [
            form
            for concept in (uri, *replaces)
            for kind in labels[concept]
            for form in sorted(kind)
        ]
        own = tuple(dict.fromkeys(forms))
        return Entry(own[0], own, uri=uri, broader=broader, related=related, replaces=replaces)

    return _as_the_workbench_tags(graph, list(map(entry, named)))


def _as_the_workbench_tags(graph: Any, entries: list[Entry]) -> list[Entry]:
    """Return the entries with the types, spellings and exceptions that the workbench exported."""
    from rdflib import URIRef

    def values(name: str, uri: str | None = None) -> list[str]:
        return sorted(map(str, graph.objects(uri and URIRef(uri), URIRef(KEYSPAN + name))))

    def completed(entry: Entry) -> Entry:
        kind, role, column, nested = (
            next(iter(values(name, entry.uri)), None)
            for name in ("type", "role", "column", "nested")
        )
        # A label that another program added counts too. The preferred one may be only a name.
        spellings = values("spelling", entry.uri)
        forms = tuple(dict.fromkeys([*spellings, *entry.forms[bool(spellings) :]]))
        rules = {"role": role if role in ROLES else None, "column": column, "nested": bool(nested)}
        return replace(entry, forms=forms, type=kind, is_complete=bool(spellings), **rules)  # type: ignore[arg-type]

    if not values("spelling"):
        return entries
    exceptions = (Entry(form, (form,), state="open", is_complete=True) for form in values("except"))
    return [*map(completed, entries), *exceptions]


def _parsed(file: File) -> Any:
    from rdflib import Graph

    logging.getLogger("rdflib").setLevel(logging.ERROR)  # it complains of each odd date
    is_xml = _XML.match(file.opening())
    content = file.content() if is_xml else file.text(MOST_BYTES)
    try:
        return Graph().parse(data=content, format="xml" if is_xml else "turtle", publicID=_BASE)
    except Exception as error:  # its parsers raise many kinds
        line = re.search(r"line (\d+)|:(\d+):\d+:", str(error))
        raise file.error(
            f"this is not valid {'RDF/XML' if is_xml else 'Turtle'}. Export the thesaurus again, "
            "as SKOS.",
            f"line {line[1] or line[2]}" if line else "",
        ) from error


def _labels(graph: Any, language: str) -> tuple[dict[str, list[list[str]]], set[str]]:
    """Each concept's preferred, alternative and hidden labels; and the languages of all labels."""
    found: dict[str, list[list[str]]] = defaultdict(lambda: [[] for _ in _KINDS])
    languages = set()
    for index, kind in enumerate(_KINDS):
        for concept, label in _literals(graph, kind):
            code = (getattr(label, "language", None) or language).lower().partition("-")[0]
            languages.add(code)
            if code.replace("no", "nb") == language and (text := " ".join(label.split())):
                found[str(concept)][index].append(text)
    return found, languages


def _literals(graph: Any, kind: str) -> Iterator[tuple[Any, Any]]:
    from rdflib import SKOS, URIRef

    yield from graph.subject_objects(SKOS[kind])
    for concept, label in graph.subject_objects(URIRef(_XL + kind)):
        yield from (
            (concept, literal) for literal in graph.objects(label, URIRef(_XL + "literalForm"))
        )
