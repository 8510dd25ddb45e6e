"""The words of a text, the same for what is indexed and what is searched for. No character is syntax."""

import re
import unicodedata

from gitcontribute import v1 as pb

LOGIN, NAME, BIO, COMPANY, LOCATION = 1, 2, 4, 8, 16
ANY_FIELD = LOGIN | NAME | BIO | COMPANY | LOCATION

_LONGEST = 100
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese are written without spaces: each character is a word
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0900-\u0dff])+[+#]{{0,2}}")
_ACCENTS = re.compile("[\u0300-\u036f]")


def words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()
    return list(dict.fromkeys(word[:_LONGEST] for word in _WORD.findall(plain)))


def indexed(actor: pb.Actor) -> dict[str, int]:
    """Each word of the actor, with the fields that hold it."""
    profile = actor.profile
    texts = {
        LOGIN: actor.login,
        NAME: profile.name.value,
        BIO: profile.bio.value,
        COMPANY: profile.company.value,
        LOCATION: profile.location.value,
    }
    found: dict[str, int] = {}
    for field, text in texts.items():
        for word in words(text) if text else ():
            found[word] = found.get(word, 0) | field
    return found
