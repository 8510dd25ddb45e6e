"""What one server offers, under which names."""

import re
from dataclasses import dataclass
from functools import cached_property

from gitcontribute import v1 as pb
from gitcontribute_server.mcp.tools import TOOLS, Tool


@dataclass(frozen=True)
class Offer:
    """The user chooses these at the start, and no call can change them."""

    read_only: bool = False
    include_private: bool = False
    separator: str = "."

    @cached_property
    def tools(self) -> dict[str, Tool]:
        offered = (tool for tool in TOOLS if not self.read_only or (tool.group == "corpus" and tool.is_read_only))
        return {self.name_of(tool): tool for tool in offered}

    def name_of(self, tool: Tool) -> str:
        return f"{tool.group}{self.separator}{tool.method}"

    def with_tool_names(self, text: str) -> str:
        """Puts tools' names in place of their RPCs'. A sentence about a tool that is not offered is left out."""
        sentences = re.split(r"(?<=\.) ", text)
        kept = (each for each in sentences if all(rpc in self._names for rpc in _RPC.findall(each)))
        return _RPC.sub(lambda found: self._names[found[0]], " ".join(kept))

    @cached_property
    def _names(self) -> dict[str, str]:
        return {tool.rpc: name for name, tool in self.tools.items()}


_RPC = re.compile("|".join(rf"\b{method.name}\b" for service in pb.SERVICES for method in service.methods))
