from django.urls import include, path

handler500 = "company.outages.server_error"
urlpatterns = [
    path("", include("company.pages")),
    path("api/v1/", include("company.api.urls")),
    path("", include("apps.core.urls")),
    path("", include("apps.org.pages")),
    path("", include("apps.missions.pages")),
    path("", include("apps.knowledge.pages")),
    path("", include("apps.research.pages")),
    path("", include("apps.strategy.pages")),
    path("", include("apps.portfolio.pages")),
    path("", include("apps.audit.pages")),
]
