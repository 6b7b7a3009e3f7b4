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
from apps.core.reads.cells import ref_link
from apps.core.refusals import Refused
from apps.core.writes.actions import ACTIONS, Action, Outcome, record_refusal
from apps.core.writes.forms import ActionForm

CREDENTIAL, INBOX_URL = "session", "/board/"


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
        context = blank_form(action, request.user, subject)
        for name in request.GET.keys() & context["form"].fields.keys() - {action.on}:
            many = getattr(context["form"].fields[name].widget, "allow_multiple_selected", False)
            context["form"].initial[name] = request.GET.getlist(name) if many else request.GET[name]
        return _render(request, context)
    context = _context(action, request.user, subject, request.POST, request.FILES)
    form, status = context["form"], 422
    if form.is_valid():
        try:
            return _done(request, action, action.perform(request.user, form.values(), CREDENTIAL))
        except Refused as refusal:
            form.show(refusal)
            context["refusal"], status = refusal, refusal.status
    return _render(request, context, status)


def blank_form(action: Action, actor: Principal, subject_name: str) -> dict[str, Any]:
    context = _context(action, actor, subject_name)
    if subject := context["subject"]:
        context["form"].initial = {action.on: subject.ref, **action.input.current(subject)}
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


def _done(request: Any, action: Action, outcome: Outcome) -> HttpResponse:
    if outcome.secrets:
        response = _render(request, {"action": action, "outcome": outcome})
        response["Cache-Control"] = "no-store"
        return response
    if outcome.record == request.user:
        # A new password ends every session but the one that chose it.
        update_session_auth_hash(request, outcome.record)  # type: ignore[arg-type]
    said = format_html("{}: recorded as {}.", action.label, ref_link(outcome.record.ref))
    messages.success(request, said)
    url = outcome.record.get_absolute_url()
    if request.htmx and request.htmx.current_url_abs_path == INBOX_URL:
        url = INBOX_URL
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
