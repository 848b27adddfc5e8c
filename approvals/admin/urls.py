from django.urls import path

from approvals.admin import pages

urlpatterns = [
    path("proposals/", pages.ProposalList.as_view(), name="proposals"),
    path("proposals/several/", pages.SeveralPage.as_view(), name="proposals_several"),
    path("proposals/<int:pk>/", pages.ReviewPage.as_view(), name="proposal"),
    path("proposals/<int:pk>/edit/", pages.RewordPage.as_view(), name="proposal_edit"),
]
