"""The RPCs as MCP tools for agents. It works only through the SDK."""
