# Copy to .github/workflows/. Outside this repository, replace "uses: ./" with OWNER/reducebench@REF.
name: Reductions

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gate:
    name: ${{ matrix.device }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - {device: host, runner: ubuntu-24.04}
          - {device: opencl, runner: ubuntu-24.04}
          # Needs a runner of your own with an NVIDIA card.
          - {device: cuda, runner: self-hosted}
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          device: ${{ matrix.device }}
