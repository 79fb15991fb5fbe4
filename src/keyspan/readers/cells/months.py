"""The names of the months, in the languages that tables are most often written in."""

from functools import lru_cache

_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
)
_CONTRACTIONS = {"mrz": 3, "mrt": 3}
_SHORTEST = 3


@lru_cache(maxsize=1024)
def month_number(word: str) -> int | None:
    """Return the month that a lower-case name or its abbreviation means, from 1."""
    numbers = {
        number
        for names in _NAMES
        for number, name in enumerate(names.split(), 1)
        if len(word) >= _SHORTEST and name.startswith(word)
    }
    return numbers.pop() if len(numbers) == 1 else _CONTRACTIONS.get(word)
