"""The pages that span the apps."""

from django.urls import path

from company.pages import overview, pulse, timeline

urlpatterns = [
    path("", overview.overview, name="overview"),
    path("timeline/", timeline.timeline, name="timeline"),
    path("pulse/<mark>/", pulse.pulse, name="pulse"),
    path("healthz", pulse.healthz),
]
