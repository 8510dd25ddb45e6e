"""A column's type and description, from the field of the contract that it holds."""

from dataclasses import dataclass
from typing import Any, Literal

from google.protobuf.descriptor import FieldDescriptor

from gitcontribute import v1 as pb
from gitcontribute_server.model.cells import spellings
from gitcontribute_server.model.contract import comments

type ColumnType = Literal["text", "list", "integer", "boolean", "timestamp", "date"]

_SCALARS: dict[int, ColumnType] = {
    FieldDescriptor.CPPTYPE_STRING: "text",
    FieldDescriptor.CPPTYPE_ENUM: "text",
    FieldDescriptor.CPPTYPE_INT32: "integer",
    FieldDescriptor.CPPTYPE_INT64: "integer",
    FieldDescriptor.CPPTYPE_BOOL: "boolean",
}
_DATES = ("ContributionDay.date",)


@dataclass(frozen=True)
class Column:
    name: str
    path: str
    """A message and the fields that lead from it, such as `TeamEntry.member.login`."""
    is_pseudonym: bool = False

    @property
    def field(self) -> str:
        """The last field of the path, with its own message: `ActorSummary.login`."""
        return _name_of(self._steps[-1])

    @property
    def is_enum(self) -> bool:
        return self._steps[-1].enum_type is not None

    @property
    def type(self) -> ColumnType:
        field = self._steps[-1]
        if self.is_pseudonym:
            return "text"
        if field.is_repeated:
            return "list"
        if self.field in _DATES:
            return "date"
        if message := field.message_type:
            return "timestamp" if message.name == "Timestamp" else _SCALARS[message.fields_by_name["value"].cpp_type]
        return _SCALARS[field.cpp_type]

    def description(self) -> dict[str, Any]:
        said = [comments()[_name_of(step)] for step in self._steps]
        lead = ["A pseudonym, in place of this:"] * self.is_pseudonym
        described = {"name": self.name, "type": self.type, "field": self.path, "description": " ".join(lead + said)}
        if not (enum := self._steps[-1].enum_type):
            return described
        spelt = spellings(getattr(pb, enum.name))
        values = {spelt[each.number]: comments()[f"{enum.name}.{each.name}"] for each in enum.values if each.number}
        return {**described, "values": values}

    @property
    def _steps(self) -> list[Any]:
        root, *names = self.path.split(".")
        message, steps = getattr(pb, root).DESCRIPTOR, []
        for name in names:
            steps.append(message.fields_by_name[name])
            message = steps[-1].message_type
        return steps


def _name_of(field: Any) -> str:
    return f"{field.containing_type.name}.{field.name}"
