"""EvaluateRule, the one engine for verdicts."""
