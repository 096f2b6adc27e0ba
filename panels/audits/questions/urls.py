from django.urls import include, path

from panels.audits.design.bases.pages import DesignExport, RecordDelete, RecordEdit
from panels.audits.questions import api, views
from panels.audits.questions.tables import export_questions
from panels.audits.web import audit_routes, only_for
from panels.method.vocabulary import StudyKind

who = [
    path("", views.Who.as_view(), name="who"),
    *(
        path(f"{folder}/<int:pk>/{tail}", page.as_view(part=part), name=f"{folder}-{name}")
        for folder, part in (("products", views.PRODUCTS), ("entities", views.ENTITIES))
        for tail, page, name in (("", RecordEdit, "edit"), ("remove/", RecordDelete, "delete"))
    ),
]
what = [
    path("", views.What.as_view(), name="what"),
    path("add/", views.EditQuestion.as_view(), name="questions-add"),
    path("<int:pk>/", views.EditQuestion.as_view(), name="questions-edit"),
    path("<int:pk>/remove/", RecordDelete.as_view(part=views.QUESTIONS), name="questions-delete"),
    path("remove/", views.RemoveQuestions.as_view(), name="questions-delete-all"),
    path("starters/", views.Starters.as_view(), name="questions-starters"),
    path("import/", views.ImportQuestions.as_view(), name="questions-import"),
    path(
        "export.<extension>", DesignExport.as_view(table=export_questions), name="questions-export"
    ),
]
urlpatterns = only_for(
    StudyKind.QUESTIONS, [path("who/", include(who)), path("what/", include(what))]
)

api_urlpatterns = only_for(
    StudyKind.QUESTIONS,
    [
        *audit_routes("products", api.ProductViewSet, "product"),
        *audit_routes("entities", api.EntityViewSet, "entity"),
        *audit_routes("questions", api.QuestionViewSet, "question"),
    ],
)
