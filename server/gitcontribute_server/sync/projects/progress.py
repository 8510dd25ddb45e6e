"""How far a repository is read. It is stored with the items that it speaks of, so a killed sync loses neither."""

import zlib
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from gitcontribute_server.github.projects.probe import Head
from gitcontribute_server.model import times
from gitcontribute_server.model.times import NO_END, NO_START, Span


@dataclass(kw_only=True)
class Walk:
    """One read of a stream, from when it is planned until it ends."""

    began_at: int
    watermark: int
    """The stream's next watermark."""
    spans: list[Span]
    """The stream's next spans."""
    unread: list[Span]
    """The parts of them to read whole: those that are new, or that a full read asks for again."""
    cursor: str | None = None


@dataclass(kw_only=True)
class Stream[W: Walk]:
    spans: list[Span] = field(default_factory=list)
    """All its items in these spans are held, as they were at `read_at`. The last span may have no end."""
    read_at: int | None = None
    watermark: int | None = None
    """Whatever GitHub has changed since `read_at` bears this time or a later one."""
    walk: W | None = None
    mark: int = 0
    """Counts its walks."""

    def finish(self, walk: Walk) -> None:
        self.spans, self.read_at, self.watermark, self.walk = walk.spans, walk.began_at, walk.watermark, None

    def bottom(self, walk: Walk) -> int:
        """How far back a walk must go."""
        return min([self.watermark or NO_END, *(start for start, _ in walk.unread)])


@dataclass(kw_only=True)
class ThreadWalk(Walk):
    """It goes down the list in rounds. The first goes to `bottom`, and later ones find what was bumped meanwhile."""

    bottom: int
    is_full: bool
    is_census: bool
    """It lists every thread that is held, and so finds those that are gone."""
    total: int
    """GitHub's count on the round's first page."""
    newest: int
    position: int
    """When the last thread that was listed was updated."""
    pages: int = 0
    listed: int = 0
    is_catching_up: bool = False
    found_more: bool = False
    recounts: int = 0
    seen: set[int] = field(default_factory=set)
    read: set[int] = field(default_factory=set)


@dataclass(kw_only=True)
class ThreadStream(Stream[ThreadWalk]):
    walk: ThreadWalk | None = None  # pydantic does not carry a base's type argument over
    held: set[int] = field(default_factory=set)
    """The numbers of the threads that are stored."""
    oldest: int = NO_END
    """None of them was last updated before this."""
    total: int | None = None
    """How many threads GitHub has, with numbers up to `top`. None while it is not known."""
    top: int = 0
    is_off: bool = False
    weight: int = 0
    """About how many threads its latest walk had to read, for the estimate of progress."""


@dataclass(kw_only=True)
class CommitWalk(Walk):
    head: Head | None
    base: Head | None
    """The head whose history is held, if that is known."""
    todo: list[tuple[int, int, int]] | None = None
    """The spans left to list, each with how many commits it has left. None until they are worked out."""


@dataclass(kw_only=True)
class CommitStream(Stream[CommitWalk]):
    walk: CommitWalk | None = None
    head: Head | None = None
    is_settled: bool = True
    """False from the start of a walk to its end: what is held may then be of two heads."""


@dataclass(kw_only=True)
class CommentWalk(Walk):
    total: int = 0
    since: int | None = None


@dataclass(kw_only=True)
class Progress:
    issues: ThreadStream = field(default_factory=ThreadStream)
    pull_requests: ThreadStream = field(default_factory=ThreadStream)
    discussions: ThreadStream = field(default_factory=ThreadStream)
    commits: CommitStream = field(default_factory=CommitStream)
    commit_comments: Stream[CommentWalk] = field(default_factory=Stream)
    review_comments: Stream[CommentWalk] = field(default_factory=Stream)
    is_private: bool = False
    planned_at: int | None = None
    """When the read began that the walks are part of, or were."""
    full_at: int | None = None
    full_span: Span | None = None
    """When the latest full read was asked for, and for what span."""
    is_in_full_read: bool = False
    failed_at: int | None = None
    reason: int = 0

    @staticmethod
    def loaded(stored: bytes) -> Progress:
        return _JSON.validate_json(zlib.decompress(stored))

    def stored(self) -> bytes:
        return zlib.compress(_JSON.dump_json(self), 1)

    @property
    def thread_streams(self) -> tuple[ThreadStream, ...]:
        """In the order of `THREAD_TYPES`."""
        return self.issues, self.pull_requests, self.discussions

    @property
    def streams(self) -> tuple[ThreadStream | CommitStream | Stream[CommentWalk], ...]:
        return *self.thread_streams, self.commits, self.commit_comments, self.review_comments

    @property
    def live_streams(self) -> list[ThreadStream | CommitStream | Stream[CommentWalk]]:
        """Those that the repository has not turned off."""
        off: list[object] = [each for each in self.thread_streams if each.is_off]
        off += [self.review_comments] if self.pull_requests.is_off else []
        return [each for each in self.streams if not any(each is other for other in off)]

    @property
    def walks(self) -> list[Walk]:
        return [stream.walk for stream in self.streams if stream.walk]

    def abandon_walks(self) -> None:
        """What they stored stays, and adds nothing to the coverage."""
        self.planned_at = None
        for stream in self.streams:
            stream.walk = None

    def start_over(self) -> None:
        """Keeps only which threads are stored, so that those that go are still removed."""
        self.abandon_walks()
        self.commits.is_settled = False
        for stream in self.streams:
            stream.spans, stream.read_at, stream.watermark = [], None, None
        for threads in self.thread_streams:
            threads.total = None

    def covered(self) -> list[Span]:
        """Where every stream is complete."""
        gaps: list[Span] = []
        for stream in self.streams:
            gaps += [*times.without((NO_START, NO_END), stream.spans), (stream.read_at or NO_START, NO_END)]
        return times.without((NO_START, NO_END), gaps)


_JSON = TypeAdapter(Progress)
