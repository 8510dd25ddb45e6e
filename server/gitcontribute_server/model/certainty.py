"""How certainties add up. It serves the contract's numbers and the SDK's enums alike."""

from collections.abc import Iterable


def combined[T](parts: Iterable[T], *, lower_bound: T, not_applicable: T) -> T:
    """How far the sum of several counts can be trusted: as far as each, where they all agree."""
    distinct = set(parts) - {not_applicable}
    if len(distinct) > 1:
        return lower_bound
    return distinct.pop() if distinct else not_applicable
