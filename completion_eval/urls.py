from django.urls import path

from completion_eval import views
from completion_eval.api import EvaluationViewSet
from panels.core.api.endpoints import routes

app_name = "evaluations"
urlpatterns = [
    path("", views.EvaluationList.as_view(), name="list"),
    path("new/", views.NewEvaluation.as_view(), name="new"),
    path("<int:pk>/", views.ReportPage.as_view(), name="report"),
    path("<int:pk>/report.<slug:extension>", views.ReportDownload.as_view(), name="download"),
    path("<int:pk>/change/", views.ChangeEvaluation.as_view(), name="change"),
    path("<int:pk>/history/", views.HistoryPage.as_view(), name="history"),
    path("<int:pk>/files/add/", views.AddFile.as_view(), name="add-file"),
    path("<int:pk>/files/<int:file>/", views.FileDownload.as_view(), name="file"),
    path("<int:pk>/files/<int:file>/withdraw/", views.WithdrawFile.as_view(), name="withdraw"),
]
api_urlpatterns = routes("evaluations", EvaluationViewSet, "evaluation")
