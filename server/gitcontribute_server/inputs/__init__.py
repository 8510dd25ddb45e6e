"""What people type and save: rosters, lock files and periods."""
