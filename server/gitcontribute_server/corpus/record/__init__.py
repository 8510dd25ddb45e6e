"""Recording: from what a sync found to rows of one revision."""
