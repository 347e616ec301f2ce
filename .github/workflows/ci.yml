name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        stages: [test frameworks, packages, lint, sanitize, minimal, toolchains]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      # That stage also compiles the CUDA back end, which the others have no headers for.
      - if: matrix.stages == 'toolchains'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run ${{ matrix.stages }}
