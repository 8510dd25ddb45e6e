"""Describes a tool and its arguments, from the contract's descriptors and comments."""

import re
from typing import Any

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from mcp import types

from gitcontribute_server.mcp.offer import Offer
from gitcontribute_server.mcp.pages import LARGEST_PAGE, PAGE_SIZE
from gitcontribute_server.mcp.privacy import fields_not_offered
from gitcontribute_server.mcp.tools import Tool
from gitcontribute_server.model.contract import comments

type Schema = dict[str, Any]

_TYPES = {
    FieldDescriptor.CPPTYPE_BOOL: "boolean",
    FieldDescriptor.CPPTYPE_STRING: "string",
    FieldDescriptor.CPPTYPE_DOUBLE: "number",
    FieldDescriptor.CPPTYPE_FLOAT: "number",
}
_REQUIRED = re.compile(r"^(Required[:.,]|1 to 100\b)|\. Required\.$")

# Many tools have these fields, and an agent pays for each repeat.
_SHORT_COMMENTS = {
    "snapshot": "Default: the latest.",
    "cursor": "The last reply's `next_cursor`.",
    "page_size": f"Default: {PAGE_SIZE}.",
    "max_requests": "Most HTTP requests.",
    "max_age": "Skip what is at most this many seconds old.",
    "max_pages": "For each account.",
    "users": "Logins or keys.",
    "organization_node_id": "Profile contributions synced within this organization alone.",
    "default_facets": "Also the usual facets, without contributions.",
    "except_projects": "Patterns, such as `guild/old-*`. They neither count nor are gaps.",
    "include_private": "Private repositories too.",
    "repositories": "As `owner/name`.",
}
_NEEDS_NO_COMMENT = re.compile(
    r"(min|max)_(follow\w+|public_\w+|items_per_user)|(created|profile_updated)_(after|before)"
    r"|company|location|hireable_only|kind|id|title|include_total|repository_owners|except_owners"
)
# Where an RPC's comment speaks of what differs in its tool.
_OWN_COMMENTS = {
    "SyncService.WatchJob": "Waits a while for a job to end, and tells how far it has come. Repeat it until then.",
    "SyncService.AuditActors": (
        "Checks on GitHub whether each login is still the same person, or was renamed, taken over or deleted."
    ),
    "AuditActorsRequest.pins": "The IDs that logins had, if you know them. Default: the holder that the corpus saw.",
    "LoginPin.ref": "Required: the login.",
    "LoginPin.database_id": "Required: its numeric ID.",
    "GetSnapshotRequest.name": "A name that the user gave a snapshot.",
    "SearchUsersRequest.page_size": "Default: 50.",
}


def describe(tool: Tool, offer: Offer) -> types.Tool:
    summary = _comment(tool.descriptor.containing_service.name, tool.rpc)
    hints = types.ToolAnnotations(read_only_hint=tool.is_read_only, open_world_hint=tool.reaches_github)
    if not tool.is_read_only:
        hints.destructive_hint = tool.is_destructive
    schema = _message(tool.descriptor.input_type, {*tool.without, *fields_not_offered(offer)}, offer)
    if tool.rpc == "EvaluateRule":
        schema["properties"]["cursor"] = {"type": "string", "description": _SHORT_COMMENTS["cursor"]}
    return types.Tool(
        name=offer.name_of(tool),
        description=offer.with_tool_names(f"{summary} {tool.guidance}".strip()),
        input_schema=schema,
        annotations=hints,
    )


def _message(message: Descriptor, left_out: set[str], offer: Offer) -> Schema:
    properties, required = {}, []
    for field in (field for field in message.fields if field.name not in left_out):
        schema = _value(field, left_out, offer)
        schema = {"type": "array", "items": schema} if field.is_repeated else schema
        comment = _comment(message.name, field.name)
        if _REQUIRED.search(comment):
            required.append(field.name)
        if f"{message.name}.{field.name}" not in _OWN_COMMENTS:
            comment = "" if _NEEDS_NO_COMMENT.fullmatch(field.name) else _SHORT_COMMENTS.get(field.name, comment)
        comment = re.sub(r"^Required[:.,] ?| Required\.$|, as for GetActors", "", comment)
        if comment:
            schema["description"] = offer.with_tool_names(comment[0].upper() + comment[1:])
        properties[field.name] = schema | ({"maximum": LARGEST_PAGE} if field.name == "page_size" else {})
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def _value(field: Any, left_out: set[str], offer: Offer) -> Schema:
    if enum := field.enum_type:
        prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
        return {"type": "string", "enum": [each.name.removeprefix(prefix).lower() for each in enum.values[1:]]}
    match field.message_type:
        case None:
            return {"type": _TYPES.get(field.cpp_type, "integer")}
        case message if message.name == "Timestamp":
            return {"type": "string", "format": "date-time"}
        case message if message.name == "Duration":
            return {"type": "integer"}
        case message if message.file.name == "google/protobuf/wrappers.proto":
            return _value(message.fields[0], left_out, offer)
        case message:
            return _message(message, left_out, offer)


def _comment(parent: str, member: str) -> str:
    name = f"{parent}.{member}"
    return _OWN_COMMENTS.get(name, comments().get(name, ""))
