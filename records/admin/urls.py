from django.urls import URLPattern, path

from records.admin import modules, places, records, table, transfers

urlpatterns: list[URLPattern] = [
    *transfers.urlpatterns,
    path("records/", modules.ModulesPage.as_view(), name="modules"),
    path("records/new/", modules.NewModulePage.as_view(), name="module_new"),
    path("records/people/", records.PersonSearch.as_view(), name="record_people"),
    path("records/in/<str:name>/", table.TablePage.as_view(), name="module"),
    path("records/in/<str:name>/new/", records.NewRecordPage.as_view(), name="record_new"),
    path("records/in/<str:name>/deleted/", modules.DeletedPage.as_view(), name="module_deleted"),
    path("records/in/<str:name>/settings/", modules.SettingsPage.as_view(), name="module_settings"),
    path("records/in/<str:name>/places/", places.PlacesPage.as_view(), name="module_places"),
    path("records/in/<str:name>/archive/", modules.ArchivePage.as_view(), name="module_archive"),
    path("records/in/<str:name>/remove/", modules.RemoveModule.as_view(), name="module_remove"),
    path("records/<uuid:id>/", records.RecordPage.as_view(), name="record"),
    path("records/<uuid:id>/delete/", records.DeleteRecord.as_view(), name="record_delete"),
    path("records/<uuid:id>/restore/", records.RestoreRecord.as_view(), name="record_restore"),
]
