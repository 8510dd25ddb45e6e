"""The facets, their names, and who can have them."""

from gitcontribute import v1 as pb

ALL: list[pb.Facet.ValueType] = [facet for facet in pb.Facet.values() if facet]

BY_RELATIONSHIP = {
    pb.RELATIONSHIP_OWNED: pb.FACET_REPOSITORIES_OWNED,
    pb.RELATIONSHIP_AFFILIATED: pb.FACET_REPOSITORIES_AFFILIATED,
    pb.RELATIONSHIP_CONTRIBUTED: pb.FACET_REPOSITORIES_CONTRIBUTED,
}

BY_KIND = {
    pb.ACTOR_KIND_USER: ALL,
    pb.ACTOR_KIND_ORGANIZATION: [pb.FACET_PROFILE, pb.FACET_PINNED_ITEMS, pb.FACET_REPOSITORIES_OWNED],
    pb.ACTOR_KIND_BOT: [pb.FACET_PROFILE],
}

NAMES = {facet: pb.Facet.Name(facet).removeprefix("FACET_").lower() for facet in ALL}
