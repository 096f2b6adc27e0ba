from django.urls import path

from geo1000.cards import views as public

app_name = "cards"
urlpatterns = [
    path("cards/<slug:slug>/", public.card_page, name="newest"),
    path("cards/<slug:slug>/card.json", public.card_json, name="newest-json"),
    path("cards/<slug:slug>/v<int:version>/", public.card_page, name="version"),
    path("cards/<slug:slug>/v<int:version>/card.json", public.card_json, name="version-json"),
    path("cards/<slug:slug>/bundle.zip", public.card_bundle, name="newest-bundle"),
    path("cards/<slug:slug>/v<int:version>/bundle.zip", public.card_bundle, name="version-bundle"),
    path("cards/<slug:slug>/v<int:version>/card.tsr", public.card_token, name="timestamp"),
    path(
        "cards/<slug:slug>/design-v<int:version>.tsr", public.design_token, name="design-timestamp"
    ),
    path("cards/", public.card_list, name="list"),
]
