"""Whether an English sentence is for or against a rule on the same subject. Imports no Django.

A model of meaning finds a sentence and its opposite alike, so negations tell them apart. Two cancel out.
"""

import re
from typing import NamedTuple

from apps.org.likeness import stems

CLAUSE_END = re.compile(
    r"[.;:!?](?:\s|$)|,\s*(?:and|or|so|which|not)\b"
    r"|\b(?:so that|so as|because|since|otherwise|but|instead of|rather than)\b"
)
NEGATION = re.compile(
    r"\b(?:no longer|no more|no need|never|cannot|not(?! only| just)|\w+n't|no|nobody|avoid\w*"
    r"|stop(?:ping)?(?= \w+ing\b)|cease|quit)\b"
)
CONDEMNATION = re.compile(
    r"\b(?:unnecessary|needless|pointless|useless|wrong|harmful|mistake|backfire\w*)\b"
)
OMISSION = re.compile(r"\b(?:(?:forget|forgot|skip|omit|ignor|neglect)\w*|fail\w* to)\b")
# After a negation these name what is wanted: "do not estimate until costs are subtracted".
CONDITION = re.compile(r"\b(without|unless|until|except|before)\b([^,]*)")
# What the writer did not do is a lapse, and no opinion of the rule.
LAPSE = re.compile(r"\b(?:i|we) (?:(?:did|had|have)(?: not|n't| never)|never \w+ed)\b")


class Clause(NamedTuple):
    text: str
    # The stems of its main part, and of what follows a word such as "unless".
    main: set[str]
    link: str
    condition: set[str]

    @classmethod
    def about(cls, subject: str, text: str) -> Clause:
        clauses = CLAUSE_END.split(text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
        clause = max(clauses, key=lambda each: len(stems(each) & stems(subject)))
        if found := CONDITION.search(clause):
            return cls(clause, stems(clause.replace(found[0], " ")), found[1], stems(found[2]))
        return cls(clause, stems(clause), "", set())

    @property
    def is_negated(self) -> bool:
        negations = (each.findall(self.text) for each in (NEGATION, CONDEMNATION, OMISSION))
        return sum(map(len, negations)) % 2 == 1

    def is_against(self, act: set[str], occasion: set[str]) -> bool:
        straight = len(self.main & act) + len(self.condition & occasion)
        turned_round = len(self.condition & act) + len(self.main & occasion)
        if self.link and turned_round >= straight:
            return self.link == "without" and not self.is_negated
        return self.is_negated


def opposes(remark: str, rule: str, *, is_advice: bool) -> bool:
    """A remark that is not advice may only report what happened, so it has to say more."""
    said, ruled = Clause.about(rule, remark), Clause.about(remark, rule)
    is_outspoken = (
        CONDEMNATION.search(said.text)
        or (NEGATION.search(said.text) and not LAPSE.search(said.text))
        or (is_advice and (OMISSION.search(said.text) or said.link == "without"))
    )
    act, occasion = ruled.main, ruled.condition
    # "Never A without B" asks for B, unless the remark speaks of A alone.
    if ruled.link and ruled.is_negated and (said.link or said.main & occasion):
        act, occasion = occasion, act
    return bool(is_outspoken) and said.is_against(act, occasion) != ruled.is_against(act, occasion)
