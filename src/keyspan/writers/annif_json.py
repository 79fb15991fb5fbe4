"""Annif's corpus in JSON Lines."""

from keyspan.document import Document, Keyphrase
from keyspan.writers import Layout, annif, json_lines

write = annif.write


def as_line(document: Document, keyphrases: list[Keyphrase], layout: Layout) -> str:
    text = "\n\n".join(filter(None, (document.title, document.text)))
    subjects = [
        {"uri": keyphrase.uri, "label": keyphrase.label} for keyphrase in annif.stated(keyphrases)
    ]
    return json_lines.line({"document_id": document.id, "text": text, "subjects": subjects})
