from django.contrib.auth.views import LogoutView
from django.urls import path

from apps.core.pages import actions, ledger, lists, people, records, sign_in

urlpatterns = [
    path("sign-in/", sign_in.sign_in, name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("link/<token>/", sign_in.link, name="link"),
    path("welcome/<token>/", sign_in.welcome, name="welcome"),
    path("r/<ref>/", records.record_page),
    path("r/<ref>/preview/", records.preview),
    path("r/<ref>/download/", records.download, name="download"),
    path("do/<name>/", actions.action_page),
    path("list/", lists.catalogue, name="catalogue"),
    path("list/<slug>/", lists.list_page),
    path("suggestions/", lists.suggestions, name="suggestions"),
    path("ledger/", ledger.ledger, name="ledger"),
    path("ledger/<int:seq>/", ledger.event_page),
    path("people/", people.people, name="people"),
]
