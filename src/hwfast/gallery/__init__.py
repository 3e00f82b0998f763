"""A file of enrolled pages, and the questions that it answers."""

from hwfast.gallery.gallery import Gallery, cluster, verify
from hwfast.results import (
    Admission,
    Candidate,
    ClaimCheck,
    Conflict,
    DocumentClaimCheck,
    DocumentIdentification,
    EmbeddedPage,
    EnrolledPage,
    Enrolment,
    GalleryFault,
    GroupedPage,
    Identification,
    Match,
    PageResult,
    SearchResult,
    Verification,
)

__all__ = [
    "Admission",
    "Candidate",
    "ClaimCheck",
    "Conflict",
    "DocumentClaimCheck",
    "DocumentIdentification",
    "EmbeddedPage",
    "EnrolledPage",
    "Enrolment",
    "Gallery",
    "GalleryFault",
    "GroupedPage",
    "Identification",
    "Match",
    "PageResult",
    "SearchResult",
    "Verification",
    "cluster",
    "verify",
]
