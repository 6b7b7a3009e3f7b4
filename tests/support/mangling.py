"""Seeded damage, for property tests of readers."""

import copy

ODD_BYTES = [
    b"",
    b"\0",
    b"\xff",
    b'"',
    b",",
    b";",
    b"\n",
    b"-",
    b".",
    b"9" * 30,
    b"1e999",
    b"[",
    b"{",
    b" ",
]
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    1.5,
    10**30,
    "",
    " ",
    "\0",
    "\ud800",
    "x" * 5000,
    [],
    [[]],
    [1],
    {},
    {"a": None},
]


def mangled_bytes(dice, content):
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(content) + 1)
        content = content[:at] + dice.choice(ODD_BYTES) + content[at + dice.choice([0, 1, 1, 9]) :]
    return content


def mangled_json(dice, document):
    """With one value, at any depth, replaced or removed."""
    holder = document = copy.deepcopy(document)
    while True:
        key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key] and dice.random() < 0.8):
            break
        holder = holder[key]
    if dice.random() < 0.15:
        del holder[key]
    else:
        holder[key] = dice.choice(ODD_VALUES)
    return document
