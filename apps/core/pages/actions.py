"""The form of any action: a page of its own, or a fragment inside a record's page."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from apps.core.models import Principal
from apps.core.reads.cells import badge, ref_link
from apps.core.refusals import Refused
from apps.core.writes import staleness
from apps.core.writes.actions import ACTIONS, Action, Outcome, record_refusal
from apps.core.writes.forms import ActionForm, PlainForm
from apps.core.writes.inputs import Input

CREDENTIAL, INBOX_URL = "session", "/board/"
OPENED_ON = "opened_on"


@require_http_methods(["GET", "POST"])
def action_page(request: Any, name: str) -> HttpResponse:
    action = ACTIONS.get(name)
    if action is None:
        raise Http404
    if barred := action.refusal_for(request.user, CREDENTIAL):
        if request.method == "POST":
            record_refusal(request.user, action.name, CREDENTIAL, barred)
        return _render(request, {"action": action, "refusal": barred}, barred.status)
    subject = request.GET.get(action.on, "")
    if request.method == "GET":
        return _open(request, action, subject)
    context = _context(action, request.user, subject, request.POST, request.FILES)
    form, status = context["form"], 422
    # Until the form has said what changed, it goes on carrying the state that it was opened on.
    context[OPENED_ON] = opened_on = request.POST.get(OPENED_ON, "")
    if form.is_valid():
        try:
            outcome = action.perform(request.user, form.values(), CREDENTIAL, opened_on=opened_on)
            return _done(request, action, context["subject"], outcome)
        except Refused as refusal:
            form.show(refusal)
            context["refusal"], status = refusal, refusal.status
            if refusal.code == staleness.STALE and context["subject"]:
                context[OPENED_ON] = staleness.mark(action.input, context["subject"])
    return _render(request, context, status)


def _open(request: Any, action: Action, subject_name: str) -> HttpResponse:
    context = blank_form(action, request.user, subject_name)
    if "refusal" in context:
        return _render(request, context, context["refusal"].status)
    form = context["form"]
    if not context["subject"] and _starts_from_its_subject(action):
        # Opened blank, an edit would erase whatever was not typed again.
        chooser = PlainForm({action.on: subject_name} if subject_name else None)
        chooser.fields[action.on] = form.fields[action.on]
        if subject_name and chooser.is_valid():
            chooser.add_error(action.on, f"Nothing that you can see is called “{subject_name}”.")
        return _render(request, {"action": action, "chooser": chooser})
    for name in request.GET.keys() & form.fields.keys() - {action.on}:
        many = getattr(form.fields[name].widget, "allow_multiple_selected", False)
        form.initial[name] = request.GET.getlist(name) if many else request.GET[name]
    return _render(request, context)


def _starts_from_its_subject(action: Action) -> bool:
    is_edit = action.input.current.__func__ is not Input.current.__func__  # type: ignore[attr-defined]
    return is_edit and bool(action.on) and action.input.model_fields[action.on].is_required()


def blank_form(action: Action, actor: Principal, subject_name: str) -> dict[str, Any]:
    """Or, where the action would be refused whatever was typed, the reason."""
    context = _context(action, actor, subject_name)
    if subject := context["subject"]:
        if refusal := action.refusal_on(actor, subject):
            return {"action": action, "subject": subject, "refusal": refusal}
        context["form"].initial = {action.on: subject.ref, **action.input.current(subject)}
        context[OPENED_ON] = staleness.mark(action.input, subject)
    return context


def _context(action: Action, actor: Principal, subject_name: str, *sent: Any) -> dict[str, Any]:
    subject = action.subject_type.find(actor, subject_name) if action.on and subject_name else None
    # Several forms may share a page.
    ids = f"{action.name}-{subject.ref if subject else 'new'}-%s"
    form = ActionForm(action.input, actor, *sent, subject=subject, auto_id=ids)
    if subject:
        form.fields[action.on] = forms.CharField(widget=forms.HiddenInput)
    return {"action": action, "subject": subject, "form": form}


def _render(request: Any, context: dict[str, Any], status: int = 200) -> HttpResponse:
    template = "core/action_form.html" if request.htmx else "core/action.html"
    return render(request, template, context, status=status)


def _done(request: Any, action: Action, subject: Any, outcome: Outcome) -> HttpResponse:
    if outcome.secrets:
        response = _render(request, {"action": action, "outcome": outcome})
        response["Cache-Control"] = "no-store"
        return response
    if outcome.record == request.user:
        # A new password ends every session but the one that chose it.
        outcome.record.refresh_from_db()
        update_session_auth_hash(request, outcome.record)  # type: ignore[arg-type]
    record = outcome.record
    if outcome.warning:
        messages.warning(request, format_html("{} See {}.", outcome.warning, ref_link(record.ref)))
    else:
        status = record.effective_status and badge(record.effective_status)
        said = format_html("{}: recorded as {}. {}", action.label, ref_link(record.ref), status)
        messages.success(request, said)
    url = (subject if action.stays and subject else record).get_absolute_url()
    if request.htmx and request.htmx.current_url_abs_path == INBOX_URL:
        url = INBOX_URL
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
