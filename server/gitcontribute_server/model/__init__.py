"""What every other package speaks in: refs, facets, readings, times and roles."""
