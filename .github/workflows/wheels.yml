name: Wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  pure:
    # The source archive, and the wheel that installs anywhere.
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pipx run build
        env:
          GREED_COMPILE: "0"
      - uses: actions/upload-artifact@v4
        with:
          name: pure
          path: dist/

  compiled:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pipx run cibuildwheel --output-dir dist
        env:
          CIBW_BUILD: cp311-* cp312-* cp313-* cp314-*
          # wgpu has no wheels for these.
          CIBW_SKIP: "*-musllinux_* *-win32 *_i686"
          CIBW_ENVIRONMENT: GREED_COMPILE=1
          CIBW_TEST_COMMAND: python -m greed_array info
      - uses: actions/upload-artifact@v4
        with:
          name: compiled-${{ matrix.os }}
          path: dist/
