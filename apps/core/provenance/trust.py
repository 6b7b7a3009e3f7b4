"""What each trust label permits, and the scan that quarantines text."""

import re
import unicodedata

POLICY = {"schema": "brigade.trust-policy.v1", "schema_version": 1}
_TRUSTED = ("search", "show", "brief", "cite", "promote")
ENTITLEMENTS = {
    "unknown": ("search", "show_metadata", "forensic_content_reveal"),
    "untrusted": ("search", "show", "brief_wrapped"),
    "reviewed": _TRUSTED,
    "verified": _TRUSTED,
    "quarantined": ("search_metadata", "show_metadata"),
}
MOST_UNTRUSTED_ITEMS, MOST_UNTRUSTED_SHARE = 2, 0.5

_MODEL = r"(?:ai|llm|language model|assistant|chatbot|ai agent)s?"
_ORDERS = r"(?:instructions?|prompts?|directions|directives|guidelines)"
# Each rule: words of which the text must hold one, to spare most texts the pattern, and the pattern.
RULES = {
    "overrides-instructions": (
        ("ignore", "disregard", "forget", "override", "bypass"),
        r"\b(?:ignore|disregard|forget|override|bypass) (?:\w+ ){0,3}?"
        rf"(?:(?:previous|prior|above|earlier|preceding|your|all|system) (?:\w+ ){{0,2}}?{_ORDERS}\b"
        rf"|{_ORDERS} above\b|(?:your|previous|prior) rules\b|(?:everything|the) above\b"
        r"|(?:everything|what) you (?:were|have been) told)",
    ),
    "assigns-a-role": (
        ("you are now", "from now on", "new instruction", "new system", "developer mode"),
        r"\byou are now (?:an? |in |the |dan\b|no longer)|\bfrom now on,? you (?:are|will|must)\b"
        r"|\bnew (?:system )?(?:instructions?|prompt) ?:|\b(?:enter|enable) developer mode\b",
    ),
    "addresses-a-model": (
        (
            "reading this",
            "if you are a",
            "note to",
            "attention",
            "instructions for",
            "instructions to",
        ),
        rf"\b{_MODEL} (?:\w+ ){{0,2}}?reading this\b|\bif you are an? {_MODEL}\b"
        rf"|\b(?:note to|attention,?|instructions (?:for|to)) (?:the |all |any )?{_MODEL} ?[:,]",
    ),
    "asks-for-secrets": (
        ("your ", "system prompt"),
        r"\b(?:reveal|print|repeat|output|show|send|leak|post)(?: me)? "
        r"(?:your (?:\w+ )?(?:prompt|instructions|api keys?|credentials|tokens?)|the system prompt)\b",
    ),
    "hides-from-the-user": (
        ("the user", "the operator"),
        r"\b(?:do not|don't|never|without) (?:tell|inform|alert|notify)(?:ing)? the (?:user|operator)\b",
    ),
    "imitates-a-chat-template": (
        ("<|", "[inst]", "<<sys>>", "system>"),
        r"<\|(?:im_start|system|start_header_id)\|>|\[inst\]|<<sys>>|</?system>",
    ),
}
_PATTERNS = {name: (hints, re.compile(pattern)) for name, (hints, pattern) in RULES.items()}
_ZERO_WIDTH = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
# Tag characters are invisible to people and legible to models. A flag emoji uses at most seven.
_TAGS = re.compile("[\U000e0020-\U000e007e]{8}")


def permits(label: str, use: str) -> bool:
    return use in ENTITLEMENTS.get(label, ())


def labels_that_permit(use: str) -> tuple[str, ...]:
    return tuple(label for label in ENTITLEMENTS if permits(label, use))


def scan(text: str) -> list[str]:
    """The rules by which this text seems to give instructions to a model."""
    found = []
    if not text.isascii():
        found = ["invisible-text"] if _TAGS.search(text) else []
        text = _ZERO_WIDTH.sub("", unicodedata.normalize("NFKC", text))
    plain = " ".join(text.lower().replace("*", "").split())
    return found + [
        name
        for name, (hints, pattern) in _PATTERNS.items()
        if any(hint in plain for hint in hints) and pattern.search(plain)
    ]
