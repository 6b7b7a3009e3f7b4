"""Turns patterns of drift signals into proposals. It can write nothing else, and signs what it writes."""

import logging
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from joserfc import jwk, jws

from apps.core import contained, keys, sentence_model
from apps.core.acting import software
from apps.core.actions.credentials import register_key
from apps.core.models import Credential, Principal
from apps.core.writes.actions import as_sent
from apps.org import guidance, likeness, stance
from apps.org.actions.revisions import (
    ALGORITHM,
    add_signals,
    change_for,
    defining_fields,
    propose_revision,
)
from apps.org.likeness import SAME_THEME
from apps.org.models import AgentPolicy, DriftSignal, RevisionProposal
from apps.org.models.objectives import USUAL_DRIFT_THRESHOLD
from apps.org.models.policies import LIVE, MOST_GENERATED
from apps.org.models.revisions import OPEN

SIGNALS_CONSIDERED = 200
RESTATES = 0.5


def signing_key() -> jwk.OKPKey:
    return keys.from_secret(settings.HOME_SECRET("generalizer-key"))


@dataclass
class Likeness:
    places: dict[Any, int]
    matrix: Any

    @classmethod
    def of(cls, texts: dict[Any, str]) -> Likeness:
        sentences = list(texts.values())
        try:
            matrix = contained.run(
                likeness.by_meaning, sentences, limits=contained.Limits(120, 4096)
            ).value
        except contained.Stopped:
            logging.getLogger(__name__).warning(
                "%s cannot be run, so signals are compared by their words.", sentence_model.NAME
            )
            matrix = likeness.by_words(sentences)
        return cls({each: place for place, each in enumerate(texts)}, matrix)

    def between(self, ones: list, others: list) -> float:
        return float(
            self.matrix[[self.places[each] for each in ones]][
                :, [self.places[each] for each in others]
            ].mean()
        )

    def themes(self, signals: list[DriftSignal]) -> list[list[DriftSignal]]:
        by_place = {self.places[each]: each for each in signals}
        return [
            [by_place[place] for place in group]
            for group in likeness.themes(self.matrix, list(by_place))
        ]


def generalize(agent: Principal) -> None:
    signals = list(
        DriftSignal.objects.filter(created_by=agent, uses=None).order_by("-id")[:SIGNALS_CONSIDERED]
    )[::-1]
    if not signals or agent.kind != Principal.Kind.AGENT:
        return
    own = RevisionProposal.objects.filter(
        created_by=software("generalizer"), target=agent.pk, status__in=OPEN
    )
    evidence = {each: list(DriftSignal.objects.filter(uses__proposal=each)) for each in own}
    policies = list(guidance.policies_of(agent))
    every_signal = [*signals, *(each for group in evidence.values() for each in group)]
    texts: dict[Any, str] = {
        each: f"{each.observation} {each.proposed_revision}" for each in every_signal
    }
    alike = Likeness.of({**texts, **{each: each.description for each in policies}})
    unexplained = []
    for signal in signals:
        nearest = max(
            evidence, key=lambda each: alike.between([signal], evidence[each]), default=None
        )
        if (policy := _contradicted(signal, policies, alike)) and policy.proposal_id:
            _propose("SUSPEND", policy, signal.observation, [signal])
        elif nearest and alike.between([signal], evidence[nearest]) >= SAME_THEME:
            _as_generalizer(add_signals, proposal=nearest, signals=[signal])
        else:
            unexplained.append(signal)
    objective = guidance.objective_of(agent)
    for theme in alike.themes(unexplained):
        if len({each.work_id for each in theme} - {None}) >= (
            objective.drift_threshold if objective else USUAL_DRIFT_THRESHOLD
        ):
            _propose_for(agent, theme, policies, alike)


def _contradicted(
    signal: DriftSignal, policies: list[AgentPolicy], alike: Likeness
) -> AgentPolicy | None:
    if signal.contradicts:
        return signal.contradicts if signal.contradicts in policies else None
    # What it proposes says where it stands. Its observation may only tell of a lapse.
    remark, is_advice = (
        signal.proposed_revision or signal.observation,
        bool(signal.proposed_revision),
    )
    opposed = (
        each for each in policies if stance.opposes(remark, each.description, is_advice=is_advice)
    )
    return next((each for each in opposed if alike.between([signal], [each]) >= RESTATES), None)


def _propose_for(
    agent: Principal, theme: list[DriftSignal], policies: list[AgentPolicy], alike: Likeness
) -> None:
    """The rule is the theme's most typical wording, so it is the agent's own and never invented."""
    typical = max(
        theme, key=lambda each: (bool(each.proposed_revision), alike.between([each], theme))
    )
    on_theme = [each for each in policies if alike.between(theme, [each]) >= RESTATES]
    if any(each.proposal_id for each in on_theme):
        return  # It has this advice already.
    generated = AgentPolicy.objects.filter(agent=agent, proposal__isnull=False, status__in=LIVE)
    # A written policy is never proposed for supersession. People are asked to look at the definition.
    is_wider = bool(on_theme) or any(each.cross_cutting or each.contradicts_id for each in theme)
    kind = "AMEND" if is_wider or generated.count() >= MOST_GENERATED else "ADVISE"
    _propose(
        kind,
        agent,
        typical.proposed_revision or typical.observation,
        theme,
        affects_higher_layer=is_wider,
    )


def _propose(kind: str, target: Any, text: str, signals: list[DriftSignal], **more: Any) -> None:
    change = change_for(kind, target, text)
    same = RevisionProposal.objects.filter(proposed_change=change, status__in=OPEN).first()
    if same is None:
        signature = jws.serialize_compact(
            {"alg": ALGORITHM}, defining_fields(target, change), signing_key(), [ALGORITHM]
        )
        _as_generalizer(
            propose_revision,
            kind=kind,
            target=target,
            text=text,
            signals=signals,
            signature=signature,
            **more,
        )
    elif same.created_by.username == "generalizer":
        _as_generalizer(add_signals, proposal=same, signals=signals)


def _as_generalizer(action: Any, **data: Any) -> None:
    key = signing_key()
    if not Credential.objects.filter(thumbprint=key.thumbprint()).exists():
        register_key("runtime", principal="generalizer", public_key=key.as_dict(private=False))
    action.perform(software("generalizer"), as_sent(data), f"key:{key.thumbprint()}")
