"""How many phrases a caller wants."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from keyspan.document import Keyphrase
from keyspan.errors import OptionError, option

Count = int | Literal["auto"]


@dataclass(frozen=True)
class Limits:
    """The most present and absent phrases to give; `auto` gives the selected ones."""

    present: Count = 10
    absent: Count = "auto"

    def __post_init__(self) -> None:
        for name, count in (("k", self.present), ("absent", self.absent)):
            if count != "auto" and (not hasattr(count, "__index__") or int(count) < 0):
                raise OptionError(
                    f"{option(name)} is {count!r}. Give a whole number from 0, or 'auto'."
                )

    def applied(self, keyphrases: Sequence[Keyphrase]) -> list[Keyphrase]:
        """The best present phrases and then the best absent ones, of a list that is best first."""
        kept = []
        for present, most in ((True, self.present), (False, self.absent)):
            own = [keyphrase for keyphrase in keyphrases if keyphrase.present == present]
            kept += (
                [keyphrase for keyphrase in own if keyphrase.selected]
                if most == "auto"
                else own[:most]
            )
        return kept

    def applied_to_all(self, keyphrases: Sequence[Keyphrase]) -> list[Keyphrase]:
        """For one list by score, all of which `present` counts."""
        absent = [keyphrase for keyphrase in keyphrases if not keyphrase.present]
        extra = [] if self.absent == "auto" else absent[self.absent :]
        kept = [keyphrase for keyphrase in keyphrases if keyphrase not in extra]
        return (
            [keyphrase for keyphrase in kept if keyphrase.selected]
            if self.present == "auto"
            else kept[: self.present]
        )
