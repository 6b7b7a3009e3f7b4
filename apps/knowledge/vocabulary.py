"""Puts a question in the words that a claim would use: without its chat, and with its jargon explained."""

import re
from functools import cache
from pathlib import Path

GLOSSARY = Path(__file__).with_name("glossary.txt")
# How people ask whether a thing has been done. It says nothing of the thing.
CHAT = re.compile(
    r"\b(?:(?:ha(?:s|ve)|did|do(?:es)?) )?(?:any(?:one|body)|some(?:one|body)|we|you)(?:'ve)?"
    r"(?: (?:here|ever|already|actually|seriously|really))*"
    r" (?:tr(?:y|ied)|(?:back)?test(?:ed)?|check(?:ed)?|done|know|stud(?:y|ied)|explored?"
    r"|look(?:ed)?(?: into| at)?)\b(?: whether| if)?"
    r"|\b(?:i(?:'m| am| was)? )?(?:wonder(?:ing)?|curious)(?: whether| if)\b"
    r"|\b(?:works?|makes? money)(?= on | in | for |\?|$)"
    r"|\b(?:hey|hi|quick question|actually|really|is there (?:an edge|anything|money) (?:in|on))\b",
    re.IGNORECASE,
)
LONGEST_TERM = 4


def without_chat(question: str) -> str:
    return " ".join(CHAT.sub(" ", question).split()).lstrip(",:; ")


def meanings(text: str) -> dict[str, str]:
    """The glossary's terms that the text uses, each with its meaning. The longest term wins."""
    words, found, start = _words(text), {}, 0
    while start < len(words):
        for length in range(LONGEST_TERM, 0, -1):
            term = " ".join(words[start : start + length])
            spellings = (term, term.removesuffix("s"), term.lower(), term.lower().removesuffix("s"))
            if meaning := next(filter(None, map(glossary().get, spellings)), None):
                found[term] = meaning
                break
        start += length
    return found


def explained(text: str) -> str:
    return " ".join([text, *(f"({each})" for each in dict.fromkeys(meanings(text).values()))])


@cache
def glossary() -> dict[str, str]:
    lines = (line.partition(": ") for line in GLOSSARY.read_text().splitlines() if line[:1] != "#")
    return {
        " ".join(_words(term)): meaning for terms, _, meaning in lines for term in terms.split(",")
    }


def _words(text: str) -> list[str]:
    return re.findall(r"[\w&]+", text)
