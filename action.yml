name: resimind-lean ci
description: Replay a Lake project in the Lean kernel, and report what rests on sorry or an axiom.
inputs:
  project:
    description: The folder of the Lake project. Its toolchain should be installed already.
    default: "."
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      id: python
      with:
        python-version: "3.11"
        update-environment: false
    - uses: actions/cache@v4
      with:
        path: ~/.cache/resimind-lean
        key: resimind-lean-${{ runner.os }}-${{ github.sha }}
        restore-keys: resimind-lean-${{ runner.os }}-
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PROJECT: ${{ inputs.project }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/resimind-lean"
        "$RUNNER_TEMP/resimind-lean/bin/pip" install --quiet \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
        "$RUNNER_TEMP/resimind-lean/bin/resimind-lean" ci --github -- "$PROJECT"
