from django.urls import path

from people.admin import editing, listing, transfers
from people.models import Person

urlpatterns = [
    path("people/", listing.PersonAdmin.as_view(Person), name="people"),
    path("people/add/", editing.AddPerson.as_view(), name="add_person"),
    path("people/duplicates/", listing.Duplicates.as_view(), name="duplicate_people"),
    path("people/export/", transfers.Export.as_view(), name="export_people"),
    path("people/import/", transfers.Upload.as_view(), name="import_people"),
    path("people/import/<uuid:upload>/", transfers.Preview.as_view(), name="preview_people_import"),
    path("people/import/<uuid:job>/report/", transfers.Report.as_view(), name="people_import_report"),
    path("people/suggestions/<int:id>/", editing.SettleSuggestion.as_view(), name="settle_suggestion"),
    path("people/<uuid:id>/edit/", editing.EditPerson.as_view(), name="edit_person"),
    path("people/<uuid:id>/history/", editing.PersonHistory.as_view(), name="person_history"),
    path("people/<uuid:id>/restore/<int:version>/", editing.RestorePerson.as_view(), name="restore_person"),
    path("people/<uuid:id>/distinct/<uuid:other>/", listing.MarkDistinct.as_view(), name="distinct_people"),
]
