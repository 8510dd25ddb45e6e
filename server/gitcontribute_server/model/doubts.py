"""The reasons why a count may not be all of someone's work, in words."""

from gitcontribute import v1 as pb

_WORDS = {
    pb.DOUBT_KIND_NOT_SYNCED: "Not synced, so unknown rather than zero",
    pb.DOUBT_KIND_GAPS: "Synced with gaps, so there may be more",
    pb.DOUBT_KIND_REFUSED: "GitHub refused a part, and would again",
    pb.DOUBT_KIND_WITHHELD: "Withheld from this key",
    pb.DOUBT_KIND_NOT_A_USER: "Not a user, so GitHub counts nothing",
    pb.DOUBT_KIND_LOGIN_CHANGED_HANDS: "The login changed hands, so no count is given without a lock or an ID",
    pb.DOUBT_KIND_POSSIBLY_PRIVATE: "Wholly empty, as a private profile is too",
    pb.DOUBT_KIND_OWN_PRIVATE_WORK: "Read with its own token, which needs repo and read:user to count private work",
    pb.DOUBT_KIND_RESTRICTED_WORK: "GitHub counts private work that it does not list",
    pb.DOUBT_KIND_HIDDEN_REVIEWS: "A review after the period can hide an earlier one of the same pull request",
    pb.DOUBT_KIND_PARTIAL_DAY: "The period holds only part of a day, and GitHub gives commits no time of day",
    pb.DOUBT_KIND_UNKNOWN_NAME: "The corpus knows no contribution in a repository or owner that was asked about",
    pb.DOUBT_KIND_REPOSITORY_MOVED: "Has work in a repository that was since renamed or moved, and so is not counted",
    pb.DOUBT_KIND_UNKNOWN_ACCOUNT: "The account was never read or was forgotten, so unknown rather than zero",
    pb.DOUBT_KIND_NO_PROJECT: "No project was named, so only those that were synced are counted",
    pb.DOUBT_KIND_UNREADABLE_REPOSITORY: "A repository cannot be read, so there may be more",
}


def add_doubt(
    coverage: pb.ContributionCoverage, kind: pb.DoubtKind.ValueType, particulars: str = "", *, sync_helps: bool = False
) -> None:
    coverage.doubts.add(
        kind=kind, sync_helps=sync_helps, detail=_WORDS[kind] + (f" ({particulars})" if particulars else "")
    )
