from django.urls import path

from approvals.admin import listing, pages, rewording
from approvals.models import Proposal

urlpatterns = [
    path("proposals/", listing.ProposalAdmin.as_view(Proposal), name="proposals"),
    path("proposals/several/", pages.SeveralPage.as_view(), name="proposals_several"),
    path("proposals/<int:pk>/", pages.ReviewPage.as_view(), name="proposal"),
    path("proposals/<int:pk>/edit/", rewording.RewordPage.as_view(), name="proposal_edit"),
]
