"""The running server: settings, logs, start and stop, and the operator's tools."""
