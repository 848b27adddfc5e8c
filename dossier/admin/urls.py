from django.urls import path

from dossier.admin import browsing, changing, company, links, restoring, sharing, transfers

urlpatterns = [
    path("dossier/", browsing.FolderPage.as_view(), name="dossier"),
    path("dossier/search/", browsing.SearchPage.as_view(), name="dossier_search"),
    path("dossier/deleted/", browsing.DeletedFiles.as_view(), name="deleted_files"),
    path("dossier/expired/", browsing.ExpiredFiles.as_view(), name="expired_files"),
    path("dossier/broken-links/", links.BrokenLinks.as_view(), name="broken_links"),
    path("dossier/preview/", links.Preview.as_view(), name="file_preview"),
    path("dossier/folder-moved/<uuid:job>/", changing.FolderMoved.as_view(), name="folder_moved"),
    path("dossier/move-folder/<path:path>/", changing.MoveFolder.as_view(), name="folder_move"),
    path("dossier/folder/<path:path>/", browsing.FolderPage.as_view(), name="folder"),
    path("dossier/file/<path:path>", browsing.FilePage.as_view(), name="file"),
    path("dossier/history/<path:path>", browsing.HistoryPage.as_view(), name="file_history"),
    path("dossier/version/<int:version>/<path:path>", browsing.VersionPage.as_view(), name="file_version"),
    path("dossier/restore/<int:version>/<path:path>", restoring.RestoreFile.as_view(), name="file_restore"),
    path("dossier/new/", changing.NewFile.as_view(), name="file_add"),
    path("dossier/edit/<path:path>", changing.EditFile.as_view(), name="file_edit"),
    path("dossier/move/<path:path>", changing.MoveFile.as_view(), name="file_move"),
    path("dossier/delete/<path:path>", changing.DeleteFile.as_view(), name="file_delete"),
    *company.urlpatterns,
    *sharing.urlpatterns,
    *transfers.urlpatterns,
]
