name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  pinned-lean:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # The Ray test runs in a network namespace of its own.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  oldest-lean:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: echo leanprover/lean4:v4.29.0 > lean-toolchain
      - uses: leanprover/lean-action@v1
        with:
          auto-config: false
          use-github-cache: false
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: RESIMIND_LEAN="$(elan which lean)" make test

  # Proves from Mathlib that the table of laws is true of the real numbers.
  laws:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: leanprover/lean-action@v1
        with:
          lake-package-directory: mathlib
          auto-config: false
          build: true
          use-mathlib-cache: true
          use-github-cache: false
