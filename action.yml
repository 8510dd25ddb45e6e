name: GitContribute audit
description: Fails when a login in CODEOWNERS, OWNERS, MAINTAINERS or another roster is renamed, taken over or deleted.

inputs:
  paths:
    description: Rosters and folders to audit, one a line. A folder stands for the rosters that are found in it.
    default: .
  lock:
    description: The committed lock file. Several paths need it; one path has a default.
    default: ""
  column:
    description: Where the logins are, if the rosters do not make it plain.
    default: ""
  token:
    description: A GitHub token. To expand teams, it must be able to read the organization's members.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.15"
        update-environment: false

    # -I keeps the audited checkout, which is the working directory, off Python's import path.
    - name: Install GitContribute
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/gitcontribute"
        "$RUNNER_TEMP/gitcontribute/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Audit
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        AUDIT_PATHS: ${{ inputs.paths }}
        AUDIT_LOCK: ${{ inputs.lock }}
        AUDIT_COLUMN: ${{ inputs.column }}
      run: |
        options=(--locked "--database=$RUNNER_TEMP/gitcontribute/corpus.db")
        while read -r path; do
          if [[ -n $path ]]; then options+=("--file=$path"); fi
        done <<<"$AUDIT_PATHS"
        if [[ -n $AUDIT_LOCK ]]; then options+=("--lock=$AUDIT_LOCK"); fi
        if [[ -n $AUDIT_COLUMN ]]; then options+=("--column=$AUDIT_COLUMN"); fi
        "$RUNNER_TEMP/gitcontribute/bin/gitcontribute" audit "${options[@]}"
