"""The pages that need no session: signing in, one-time links and founding the company."""

from datetime import timedelta
from typing import Any

from axes.utils import reset as forgive_failures
from django.conf import settings
from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.core import signing
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from apps.core.acting import software
from apps.core.actions.people import Founder, found_company
from apps.core.actions.sign_in import set_password, spend_sign_in_link, why_link_has_ended
from apps.core.models import Company, Restoration, SignInLink
from apps.core.models.credentials import token_hash
from apps.core.refusals import Refused
from apps.core.writes.forms import ActionForm

BACKEND = "django.contrib.auth.backends.ModelBackend"
FOUNDING_LINK_LIFETIME = timedelta(days=1)
_founding = signing.TimestampSigner(salt="found the company")


class SignInForm(AuthenticationForm):
    template_name = "core/form_fields.html"
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match.",
    }

    def clean_username(self) -> str:
        return self.cleaned_data["username"].lower()

    def confirm_login_allowed(self, user: Any) -> None:
        super().confirm_login_allowed(user)
        if Restoration.is_unreviewed():
            raise ValidationError(Restoration.HELD)


sign_in = LoginView.as_view(template_name="core/sign_in.html", authentication_form=SignInForm)


def attempted_name(request: Any, credentials: dict | None) -> str:
    """What django-axes counts failures against. Changing case must not earn more tries."""
    return str((credentials or request.POST).get("username") or "").strip().lower()


@login_not_required
@never_cache
def link(request: Any, token: str) -> HttpResponse:
    found = SignInLink.objects.filter(token_hash=token_hash(token), used_at=None).first()
    if found is None or why_link_has_ended(found.person, found):
        return _spent(request)
    person = found.person
    # Mail and chat programs open links to preview them, so only a POST spends one.
    if request.method != "POST":
        return render(request, "core/link.html", {"person": person})
    try:
        spend_sign_in_link.perform(person, {"token": token}, f"link:{found.ref}")
    except Refused:
        return _spent(request)
    forgive_failures(username=person.username)
    auth.login(request, person, BACKEND)
    needs_password = not person.password and Company.objects.filter(is_demo=False).exists()
    return redirect(set_password.url if needs_password else settings.LOGIN_REDIRECT_URL)


def founding_link() -> str:
    return settings.PUBLIC_URL + reverse("welcome", args=[_founding.sign("first")])


@login_not_required
@never_cache
def welcome(request: Any, token: str) -> HttpResponse:
    try:
        _founding.unsign(token, max_age=FOUNDING_LINK_LIFETIME)
    except signing.BadSignature:
        return _spent(request)
    if Company.objects.exists():
        return _spent(request)
    runtime = software("runtime")
    form = ActionForm(Founder, runtime, request.POST or None)
    if form.is_valid():
        try:
            founder: Any = found_company.perform(runtime, form.values(), "link:founding").record
        except Refused as refusal:
            form.show(refusal)
        else:
            auth.login(request, founder, BACKEND)
            return redirect(settings.LOGIN_REDIRECT_URL)
    return render(request, "core/welcome.html", {"form": form}, status=422 if form.errors else 200)


def _spent(request: Any) -> HttpResponse:
    return render(request, "core/link.html", status=410)
