"""The report as `find_themes` returns it, which can write itself."""

from pathlib import Path

from keyspan.themes.report import Report


class Themes(Report):
    """A corpus's themes, keyphrases and trends. Get one from `keyspan.find_themes`."""

    def __repr__(self) -> str:
        return f"<keyspan.Themes: {len(self.themes)} themes of {len(self.documents):,} documents>"

    def save(self, path: str | Path, format: str | None = None) -> None:
        """Write the report. If that fails, an earlier file stays whole.

        Args:
            path: Its ending tells the format: .html, .json, .csv, .graphml, or .txt for VOSviewer.
            format: "html", "json", "csv", "documents", "graphml" or "vosviewer".

        Raises:
            OptionError: The format is unknown.

        Example:
            >>> notes = ["fuel pump leaks", "fuel pump noisy", "door hinge bent"]
            >>> keyspan.find_themes(notes * 3).save("report.html")
        """
        from keyspan.themes.writers import formats_of, write

        write(self, formats_of([Path(path)], format))
