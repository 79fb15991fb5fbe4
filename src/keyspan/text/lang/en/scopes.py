"""The further ways in which English notes, forms and reports deny."""

import re
from collections.abc import Iterator
from itertools import takewhile

from keyspan.text.folding import form_of
from keyspan.text.kinds import Kind, Role
from keyspan.text.lang.en import words
from keyspan.text.lang.en.inflection import base_form
from keyspan.text.lang.scopes import NOUN_PHRASE, Scope, ScopeReader

_FAULTS = words.CONDITIONS | words.FAULTS
_TWO_WORD_CUES = {"free": ("of", "from"), "absence": ("of",), "negative": ("for",)}
_EVIDENCE = {"sign", "signs", "evidence", "indication", "indications", "trace", "traces"}
_FINDING = {"find", "see", "detect", "locate", "observe", "identify", "notice", "show", "reveal"}
_SEEMING = {"appear", "appears", "seem", "seems", "look"}
_FOUND = {"found", "seen", "detected", "observed", "noted", "present", "evident", "visible"}
_CHECK = re.compile(r"(?:check|ck|chk|test)(?:s|'?e?d)?")
_PASSES = {"good", "ok", "okay", "passed", "satisfactory", "satisfactorily", "negative"}
_ANSWERS = ("no", "nil", "none", "negative", "neg")
_HEADINGS = {"result", "problem", "finding", "note", "comment", "remark", "status", "description"}
_WILL_NOT = {"won't", "wont", "wouldn't", "will", "would"}
_CANNOT = {"can't", "cant", "cannot", "couldn't", "could", "unable"}
_FAILS = ("fail", "fails", "failed", "failing", "failure")
_AFTER_A_LACK = {"still", "left", "remaining", "available"}
_AFTER_A_FAULT = {*",:-&", "was", "and", "none", "free"}  # where it may be ruled out
_LONGEST_CHECK = 9  # tokens, as in "leak ck prop oil line - good"
_LONGEST_LABEL = 3  # words, of a form's field


class EnglishScopeReader(ScopeReader):
    def scopes(self) -> Iterator[Scope]:
        for scope in self._scopes():
            head = self.word(scope.stop - 1)
            if scope.of == "anything" and head in _FAULTS:
                yield scope._replace(of="finding")
            elif scope.of == "anything" and base_form(head) in words.NEEDS:
                yield scope._replace(of="item")
            elif scope.of == "anything" and base_form(head) in words.FUNCTIONS:  # "no start"
                yield scope._replace(of="function" if scope.stop - scope.start == 1 else "item")
            else:
                yield scope

    def _scopes(self) -> Iterator[Scope]:
        yield from super().scopes()
        for cue in self.places(_TWO_WORD_CUES):
            if self.word(cue + 1) in _TWO_WORD_CUES.get(self.word(cue), ()):
                yield from self._findings(cue + 1)
        for cue in self.places(["unable"]):
            yield from self.after_cue(cue, 1)
        for cue in self.places(_FAILS):
            if self.word(cue + 1) == "to":
                yield from self.after_cue(cue, 1)
        yield from self._from_after()

    def after_cue(self, cue: int, most_words: int) -> Iterator[Scope]:
        if self._is_an_answer(cue) or self._is_a_condition(cue):
            return
        first = cue + 1
        while self.word(first) in self.fillers:
            first += 1
        word = self.word(first)
        if most_words == 1 and self._is_of_manner(first):  # "not properly secured"
            verb = first + 1
            yield Scope(
                verb, verb + 1, "function" if self._is_a_function(verb, cue) else "anything"
            )
        elif word in _EVIDENCE and self.word(first + 1) == "of":
            yield from self._findings(first + 1)
        elif most_words > 1:
            for scope in super().after_cue(cue, most_words):
                has_evidence = self.word(scope.stop - 1) in _EVIDENCE
                if has_evidence and self.word(scope.stop) == "of":  # "no visible signs of wear"
                    yield from self._findings(scope.stop)
                else:
                    yield scope
        elif word in _FINDING or word in _SEEMING:  # "could not find any leaks"
            yield from self.after_cue(first, NOUN_PHRASE if word in _FINDING else 1)
        else:
            for scope in super().after_cue(cue, most_words):
                is_function = self._is_a_function(scope.stop - 1, cue)
                yield scope._replace(of="function") if is_function else scope

    def starts_a_clause(self, token: int) -> bool:
        word = self.word(token)
        is_verb = self.tokens.role[token] == Role.PARTICIPLE or word in words.ACTIONS
        return bool(is_verb) or word in _FOUND or word in _AFTER_A_LACK

    def ends_a_phrase(self, token: int) -> bool:
        return super().ends_a_phrase(token) or self.word(token) in _FAULTS

    def is_a_name(self, cue: int) -> bool:
        is_shouted = self.word(cue + 1) in _FAULTS and not self.tokens.joined[cue + 1]
        return super().is_a_name(cue) and not is_shouted

    def _findings(self, cue: int) -> Iterator[Scope]:
        return (scope._replace(of="finding") for scope in super().after_cue(cue, NOUN_PHRASE))

    def _is_a_function(self, verb: int, cue: int) -> bool:
        word = self.word(verb)
        if word in _FAULTS or base_form(word) in words.ACTIONS:
            return False
        modal = {self.word(cue), self.word(cue - 1)}
        return bool(
            {word, base_form(word)} & words.FUNCTIONS
            or modal & {*_CANNOT, *_FAILS}
            or (modal & _WILL_NOT and not word.endswith("ed"))
        )

    def _is_a_condition(self, cue: int) -> bool:
        """Tell whether "without" only names a need, as in "cannot be done without data"."""
        if self.word(cue) != "without":
            return False
        earlier = takewhile(
            lambda token: self.tokens.kind[token] < Kind.COMMA, range(cue - 1, 0, -1)
        )
        return any(self.tokens.kind[token] == Kind.NEGATION for token in earlier)

    def _is_of_manner(self, token: int) -> bool:
        word = self.word(token)
        is_adverb = word.endswith("ly") and word not in ("only", "merely", "simply")
        return is_adverb and self.tokens.kind[token + 1] == Kind.WORD

    def _from_after(self) -> Iterator[Scope]:
        for fault in self.places(_FAULTS):
            if self._is_ruled_out(fault):
                yield Scope(fault, fault + 1, "finding", True)
        for answer in self.places(_ANSWERS):
            if self._is_an_answer(answer):
                is_a_test = self.word(answer).startswith("neg")
                yield Scope(answer - 2, answer - 1, "finding" if is_a_test else "anything", True)
        for cue in self.places(["not"]):
            if self.word(cue + 1) in _FOUND:  # "leaks were not found"
                subject = cue - 1
                while self.tokens.kind[subject] in (Kind.AUXILIARY, Kind.COLON):
                    subject -= 1
                if self.tokens.kind[subject] == Kind.WORD:
                    yield Scope(subject, subject + 1, "anything", True)

    def _is_ruled_out(self, fault: int) -> bool:
        """Tell whether a fault is followed as in "leak checked good" or "leaks, none found"."""
        if self.tokens.kind[fault + 1] >= Kind.FULL_STOP:
            return False
        if not (self.word(fault + 1) in _AFTER_A_FAULT or _CHECK.fullmatch(self.word(fault + 1))):
            return False
        following = takewhile(".".__ne__, map(self.word, range(fault + 1, fault + _LONGEST_CHECK)))
        rest = [word for word in following if word not in (*",:-", "was")] + ["."] * 3
        if rest[0] in ("none", "free"):
            return True
        check, *rest = rest[2:] if rest[0] in ("&", "and") else rest  # "leak & ops ck good"
        verdict = next((word for word in rest if word in _PASSES | _FAULTS | words.NEGATIONS), "")
        return bool(_CHECK.fullmatch(check)) and verdict in _PASSES

    def _is_an_answer(self, token: int) -> bool:
        """Tell whether a word answers the label before it, as in "Wear: No Damage: Yes"."""
        if self.word(token) not in _ANSWERS or not self._ends_a_label(token - 1):
            return False
        label = self.word(token - 2)
        if self.tokens.kind[token - 2] != Kind.WORD or base_form(label) in _HEADINGS:
            return False
        following = token + 1
        while self.tokens.kind[following] == Kind.WORD and following - token <= _LONGEST_LABEL:
            following += 1
        if following == token + 1:  # but "no 2" is a number, and "no more" goes on
            return self.tokens.kind[following] > Kind.STOP_WORD or self.word(token) != "no"
        return self.word(token + 1) in _FOUND or self._ends_a_label(following)

    def _ends_a_label(self, token: int) -> bool:
        marks = (form_of("?"), form_of("="))
        return self.tokens.kind[token] == Kind.COLON or self.tokens.form[token] in marks
