"""The files that rosters are kept in: a module for each format. `reading` is the way in."""
