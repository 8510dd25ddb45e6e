"""GitHub's published GraphQL schema."""

import os
from functools import cache
from pathlib import Path

import graphql
import pytest

_PATH = os.environ.get("GITHUB_GRAPHQL_SCHEMA")  # a fixture clears GitHub's variables before each test


@cache
def published_schema():
    if not _PATH:
        pytest.skip("set GITHUB_GRAPHQL_SCHEMA to schema.graphql of the npm package @octokit/graphql-schema")
    return graphql.build_schema(Path(_PATH).read_text(), assume_valid=True)
