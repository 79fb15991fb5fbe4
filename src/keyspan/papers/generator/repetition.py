"""Telling when a network has nothing new to say. One with few labels often loops to the end."""

from keyspan.papers.generator.codec import Codec


class Repetition:
    """Follows one output, token by token."""

    def __init__(self, codec: Codec, patience: int, least: int) -> None:
        self._codec, self._patience, self._least = codec, patience, least
        self._phrase: list[int] = []
        self._seen: set[tuple[int, ...]] = set()
        self._length = self._last_news = 0

    def is_stuck_after(self, token: int) -> bool:
        """Whether the token ends a phrase, and none has been new for `patience` tokens."""
        self._length += 1
        self._phrase.append(token)
        if not self._codec.separates(token):
            return False
        phrase, self._phrase = tuple(self._phrase), []
        if phrase not in self._seen:
            self._seen.add(phrase)
            self._last_news = self._length
        return self._length >= max(self._least, self._last_news + self._patience)
