"""The closed classes of other languages than English, in the kinds that English has."""

from keyspan.text.language import Kind, Language
from keyspan.text.words import Role

# Articles, prepositions (the usual links of a term before the bar), conjunctions, pronouns that
# come before a verb, and auxiliaries.
_CLASSES = {
    "ca": (
        "el la els les l' un una uns unes aquest aquesta",
        "de d' del dels | a al als en amb per pel sense sobre entre",
        "i o però ni",
        "es se s' ens hi ho que qui",
        "és són ha han era està",
    ),
    "de": (
        "der die das den dem des ein eine einen einem einer eines diese dieser dieses diesem "
        "diesen",
        "| von vom in im für mit zu zur zum an am auf aus bei beim nach über unter durch ohne",
        "und oder aber sowie sondern",
        "wir ich er sie es man sich",
        "ist sind war waren wird werden wurde wurden hat haben kann können soll sollen",
    ),
    "es": (
        "el la los las un una unos unas este esta estos estas su sus",
        "de del | a al en con por para sin sobre entre contra",
        "y e o u pero ni",
        "se nos que lo le les",
        "es son fue fueron ha han está están era puede pueden",
    ),
    "fr": (
        "le la les l' un une ce cet cette ces son sa ses leur leurs notre nos",
        "de d' du des | à au aux en par pour sur sans avec dans entre sous contre",
        "et ou mais ni",
        "nous on il elle ils elles je j' se s' qui que qu' ne n' c'",
        "est sont a ont été être était peut peuvent avons",
    ),
    "it": (
        "il lo la i gli le l' un uno una un' questo questa",
        "di d' del dello della dei degli delle dell' | "
        "a al alla ai all' da dal dalla in nel nella nell' con su sul per tra",
        "e ed o ma",
        "si ci che",
        "è sono ha hanno era può possono",
    ),
    "nl": (
        "de het een deze dit die",
        "| van in voor met op aan door bij uit over",
        "en of maar",
        "we wij ik hij zij ze men zich",
        "is zijn was waren wordt worden werd heeft hebben kan kunnen",
    ),
    "pt": (
        "o a os as um uma este esta seu sua",
        "de do da dos das | à ao em no na nos nas com por pelo pela para sem sobre entre",
        "e ou mas nem",
        "se que",
        "é são foi foram tem têm está pode podem",
    ),
}
_KINDS = (Kind.DETERMINER, Kind.PREPOSITION, Kind.CONJUNCTION, Kind.BEFORE_VERB, Kind.AUXILIARY)
# Text in any language quotes English, or has its abstract in both.
_ENGLISH = {"the", "of", "and", "with", "that", "this", "from", "which", "were", "to", "is", "for"}
_SHORT = 3  # letters: a longer word of a general stop list may also be part of a term


def kinds(language: Language) -> dict[str, Kind]:
    listed = dict.fromkeys((*language.stop_words, *_ENGLISH), Kind.STOP_WORD)
    for kind, words in zip(_KINDS, _CLASSES.get(language.code, ()), strict=False):
        listed |= dict.fromkeys(words.replace("|", "").split(), kind)
    return listed


def roles(language: Language) -> dict[str, Role]:
    doubtful = (word for word, kind in kinds(language).items() if kind == Kind.STOP_WORD)
    usual = _CLASSES[language.code][1].partition("|")[0] if language.code in _CLASSES else ""
    return {
        **dict.fromkeys(
            (word for word in doubtful if len(word) > _SHORT and word not in _ENGLISH),
            Role.MAY_BE_CONTENT,
        ),
        **dict.fromkeys(usual.split(), Role.OF),
    }
