from django.urls import path

from geo1000.publishing.public import views

app_name = "cards"
urlpatterns = [
    path("cards/<slug:slug>/", views.card_page, name="newest"),
    path("cards/<slug:slug>/card.json", views.card_json, name="newest-json"),
    path("cards/<slug:slug>/v<int:version>/", views.card_page, name="version"),
    path("cards/<slug:slug>/v<int:version>/card.json", views.card_json, name="version-json"),
    path("cards/<slug:slug>/card.csv", views.card_csv, name="newest-csv"),
    path("cards/<slug:slug>/v<int:version>/card.csv", views.card_csv, name="version-csv"),
    path("cards/<slug:slug>/bundle.zip", views.card_bundle, name="newest-bundle"),
    path("cards/<slug:slug>/v<int:version>/bundle.zip", views.card_bundle, name="version-bundle"),
    path("cards/<slug:slug>/v<int:version>/card.tsr", views.card_token, name="timestamp"),
    path(
        "cards/<slug:slug>/design-v<int:version>.tsr", views.design_token, name="design-timestamp"
    ),
    path("cards/", views.card_list, name="list"),
]
