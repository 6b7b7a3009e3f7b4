"""Declare a write once. Its form, its buttons and its scope check all come from here."""

import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, get_args, get_type_hints

import pydantic
from django.apps import apps
from django.db import IntegrityError, OperationalError
from psycopg.errors import DeadlockDetected

from apps.core.acting import acting_as, software, software_writes, writing
from apps.core.kinds import kind_of
from apps.core.matrix import MATRIX
from apps.core.models import Entity, Principal, Record, Refusal
from apps.core.refusals import Invalid, Refused, from_database
from apps.core.scopes import BEARER, INACTIVE, UNSIGNED, Right
from apps.core.writes import guards, staleness
from apps.core.writes.conditions import Condition
from apps.core.writes.guards import Held
from apps.core.writes.inputs import Input


@dataclass(frozen=True)
class Outcome:
    record: Entity
    # Shown once, by label, and never stored.
    secrets: dict[str, str] = field(default_factory=dict)
    # For a page, where "recorded" would mislead: what came of it instead.
    warning: str = ""


class Receipt:
    """What a door adds to the transaction that settles a request, such as its stored reply."""

    def begin(self) -> None:
        pass

    def end(self, settled: Outcome | Refused) -> None:
        pass


NO_RECEIPT = Receipt()
# Writers take locks in one order where they can. Where two still meet, the loser starts again.
DEADLOCK_RETRIES = 2
ACTIONS: dict[str, Action] = {}
_reactions: dict[str, list[Callable[[Any], None]]] = defaultdict(list)


@dataclass(frozen=True)
class Action:
    name: str
    function: Callable[[Principal, Any], Entity | Outcome]
    label: str
    needs: str
    on: str
    requires: list[Condition] = field(hash=False)
    lock: Callable[[Principal, Any], object] | None
    stays: bool
    shown_on: tuple[str, ...]

    do_not_call_in_templates = True

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split())

    @property
    def url(self) -> str:
        return f"/do/{self.name}/"

    @cached_property
    def input(self) -> type[Input]:
        return get_type_hints(self.function)["data"]

    @cached_property
    def subject_type(self) -> Any:
        annotation = self.input.model_fields[self.on].annotation
        return next(iter(get_args(annotation)), annotation)  # It may be optional.

    @cached_property
    def scope(self) -> tuple[Any, Right]:
        """The model and the matrix's right that `needs` names."""
        label, _, verb = self.needs.rpartition(":")
        return apps.get_model(label), next(r for r in MATRIX[label] if r.verb == verb)

    @property
    def codename(self) -> str:
        model, right = self.scope
        return right.codename(model._meta.model_name)

    def within_reach_of(self, actor: Principal) -> bool:
        return self.codename in actor.rights

    def applies_to(self, entity: Entity) -> bool:
        return bool(self.on) and self.subject_type in (type(entity), Record)

    def is_offered(self, actor: Principal, subject: Entity) -> bool:
        """Whether to show this action on the subject's page."""
        if not (self.applies_to(subject) and self.within_reach_of(actor)):
            return False
        if self.shown_on and kind_of(subject) not in self.shown_on:
            return False
        return not self.refusal_on(actor, subject)

    def __call__(self, actor: Principal | str, /, **data: Any) -> Any:
        """Perform it from a command or a job, and return its record."""
        principal = software(actor) if isinstance(actor, str) else actor
        return self.perform(principal, as_sent(data), "command").record

    def as_step(self, actor: Principal, /, **data: Any) -> Any:
        """Do it as one step of the action that is under way, and return its record."""
        return self._run(actor, validate(self.input, as_sent(data), actor)).record

    def perform(
        self,
        actor: Principal,
        values: Any,
        credential: str,
        receipt: Receipt = NO_RECEIPT,
        opened_on: str = "",
    ) -> Outcome:
        """The one way in, for every door: one action in one transaction. A form says what state
        of its subject it was `opened_on`."""
        try:
            if refusal := self.refusal_for(actor, credential):
                raise refusal
            for _ in range(DEADLOCK_RETRIES):
                try:
                    return self._commit(actor, values, credential, receipt, opened_on)
                except OperationalError as error:
                    if not isinstance(error.__cause__, DeadlockDetected):
                        raise
            return self._commit(actor, values, credential, receipt, opened_on)
        except Invalid:
            raise
        except Held as held:
            # No receipt: the same request is to come again, once it is approved.
            with software_writes(self.name, credential):
                refusal = held.open()
                record_refusal(actor, self.name, credential, refusal)
            raise refusal from None
        except Refused as attempt:
            record_refusal(actor, self.name, credential, attempt, receipt)
            raise

    def refusal_for(self, actor: Principal, credential: str) -> Refused | None:
        """Why this actor cannot do it at all, whatever the input."""
        if not actor.is_active:
            return Refused(*INACTIVE)
        if not self.within_reach_of(actor):
            return self._out_of_scope()
        if self.scope[1].signed and credential.startswith(BEARER):
            return Refused(*UNSIGNED)
        return None

    def _commit(
        self, actor: Principal, values: Any, credential: str, receipt: Receipt, opened_on: str
    ) -> Outcome:
        try:
            with writing(actor, self.name, credential):
                receipt.begin()
                data = validate(self.input, values, actor)
                outcome = self._run(actor, data, opened_on)
                receipt.end(outcome)
        except IntegrityError as error:
            if refusal := from_database(error):
                raise refusal from error
            raise
        return outcome

    def _run(self, actor: Principal, data: Any, opened_on: str = "") -> Outcome:
        if subject := self.on and getattr(data, self.on):
            self._check(actor, subject, opened_on)
        guards.check(actor, self, data)
        with acting_as(actor):
            done = self.function(actor, data)
            outcome = done if isinstance(done, Outcome) else Outcome(done)
            for reaction in _reactions[self.name]:
                with acting_as("runtime"):
                    reaction(outcome.record)
        return outcome

    def _check(self, actor: Principal, subject: Any, opened_on: str) -> None:
        # So that nobody changes it between the check and the write.
        if self.lock:
            self.lock(actor, subject)
        elif isinstance(subject, Entity) and (self.requires or opened_on):
            subject.lock()
        if refusal := self.refusal_on(actor, subject):
            raise refusal
        if opened_on and (refusal := staleness.refusal(self.input, subject, opened_on)):
            raise refusal

    def refusal_on(self, actor: Principal, subject: Any) -> Refused | None:
        """Why it cannot be done to this record now. Buttons, the inbox and every door ask this."""
        if refusal := self._matrix_refusal_on(actor, subject):
            return refusal
        entity = subject.entity() if self.requires and isinstance(subject, Record) else subject
        for condition in self.requires:
            if refusal := condition(actor, entity):
                refusal.rule = refusal.rule or f"{self.name}_applies"
                return refusal
        return None

    def _matrix_refusal_on(self, actor: Principal, subject: Any) -> Refused | None:
        """The matrix's conditions on one record, as the scope trigger will test them."""
        model, right = self.scope
        if right.grant and not actor.has_perm(right.grant, subject):
            return self._out_of_scope()
        if not isinstance(subject, model):
            return None
        if right.own and getattr(subject, right.own) != actor.pk:
            return self._out_of_scope()
        if any(getattr(subject, column) not in values for column, values in right.during.items()):
            noun = model._meta.verbose_name
            return Refused("WRONG_STATE", self.codename, right.when_sentence(noun))
        return None

    def _out_of_scope(self) -> Refused:
        model, right = self.scope
        return Refused("OUT_OF_SCOPE", self.codename, right.who_sentence(model._meta.verbose_name))


def action(
    label: str,
    *,
    needs: str,
    on: str = "",
    name: str = "",
    requires: Iterable[Condition] = (),
    lock: Callable[[Principal, Any], object] | None = None,
    stays: bool = False,
    shown_on: tuple[str, ...] = (),
) -> Callable[[Callable[[Principal, Any], Entity | Outcome]], Action]:
    """Declare `function(actor, data)` as an action. The type of `data` is its input.

    `needs` names a right in the matrix, as `app.Model:verb`. `on` names the input whose page
    gets a button for it. `requires` lists what must hold of that record: where one fails there is
    no button, and the action is refused with its reason. The record is locked for that check,
    unless `lock(actor, record)` takes the locks in another order. An action that `stays` leaves a
    person on that record's page, and not on the page of what it wrote. One that takes any record,
    and is seldom wanted on most, has a button only on the kinds that it is `shown_on`.
    """

    def declare(function: Callable[[Principal, Any], Entity | Outcome]) -> Action:
        declared = Action(
            name or function.__name__,
            function,
            label,
            needs,
            on,
            [*requires],
            lock,
            stays,
            shown_on,
        )
        ACTIONS[declared.name] = declared
        return declared

    return declare


def after(*actions: Action) -> Callable[[Callable[[Any], None]], Callable[[Any], None]]:
    """Have the runtime react to an action's record, in the action's transaction."""

    def register(reaction: Callable[[Any], None]) -> Callable[[Any], None]:
        for each in actions:
            _reactions[each.name].append(reaction)
        return reaction

    return register


def offered_on(entity: Entity, actor: Principal) -> list[Action]:
    return [each for each in ACTIONS.values() if each.is_offered(actor, entity)]


def validate(shape: type[Input], values: Any, actor: Principal) -> Any:
    try:
        return shape.model_validate(values, context={"actor": actor})
    except pydantic.ValidationError as error:
        problems = {
            ".".join(map(str, each["loc"])) or "input": each["msg"].removeprefix("Value error, ")
            for each in error.errors(include_input=False)[:20]
        }
        raise Invalid({field: f"{text.rstrip('.')}." for field, text in problems.items()}) from None


def record_refusal(
    actor: Principal, action: str, credential: str, refusal: Refused, receipt: Receipt = NO_RECEIPT
) -> None:
    with software_writes(action, credential):
        receipt.begin()
        Refusal.objects.create(
            principal=actor,
            action=action,
            code=refusal.code,
            rule=refusal.rule,
            message=refusal.message,
        )
        receipt.end(refusal)


def as_sent(value: Any) -> Any:
    """With each record replaced by its ref."""
    if isinstance(value, dict):
        return {name: as_sent(each) for name, each in value.items()}
    if isinstance(value, list):
        return [as_sent(each) for each in value]
    return value.ref if isinstance(value, Entity | Record) else value
