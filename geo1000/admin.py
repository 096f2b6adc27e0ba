"""Django's admin, as a read-only window on the designs that the user may read."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView, redirect_to_login
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver, reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _

from panels.audits.models import Audit, DesignRecord
from panels.audits.permissions import audits_for
from panels.history.changes import shown_fields, shown_models

# These would get around allauth, or look a record up without asking whose it is.
REMOVED_PAGES = {"password_change", "password_change_done", "view_on_site", "autocomplete"}


class DesignSite(admin.AdminSite):
    site_header = site_title = "GEO-1000"
    index_title = _("Design records, read-only")
    final_catch_all_view = False

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))

    def logout(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return LogoutView.as_view(next_page="/")(request)

    def get_urls(self) -> list[URLResolver | URLPattern]:
        pages = super().get_urls()
        return [page for page in pages if getattr(page, "name", None) not in REMOVED_PAGES]


class AuditFilter(admin.RelatedOnlyFieldListFilter):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.title = _("audit")


@admin.display(description=_("audit"), ordering="audit")
def audit_of(record: DesignRecord) -> Audit:
    return record.audit


class DesignAdmin(admin.ModelAdmin[Any]):
    actions = None
    view_on_site = False

    def get_queryset(self, request: Any) -> QuerySet[Any]:
        owner = "pk" if self.model is Audit else "audit"
        return super().get_queryset(request).filter(**{f"{owner}__in": audits_for(request.user)})

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return [field.name for field in shown_fields(self.model)]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return True

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


site = DesignSite()
site.register(Audit, DesignAdmin, list_display=["name", "entity", "product", "frozen_at"])
site.register(
    [model for model in shown_models().values() if issubclass(model, DesignRecord)],
    DesignAdmin,
    list_display=["__str__", audit_of],
    list_select_related=True,
    list_filter=[("audit", AuditFilter)],
)
