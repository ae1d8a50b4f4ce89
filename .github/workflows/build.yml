name: Test and bundle

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle needs a C library as new as the one that it was built with, so not "latest".
          - system: ubuntu-22.04
            program: dist/Nearfield/nearfield
          - system: windows-latest
            program: dist/Nearfield/nearfield.exe
          - system: macos-latest
            program: dist/Nearfield.app/Contents/MacOS/nearfield
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - name: Install the libraries that Qt lacks
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          python -c 'import run; print(*run.QT_LIBRARIES.values())' |
            xargs sudo apt-get install -y desktop-file-utils libglib2.0-bin shared-mime-info
      - if: runner.os == 'Linux'
        run: python run.py check
      - run: python run.py test
      - run: python run.py bundle
      - run: python desktop/packaging/smoke.py ${{ matrix.program }}
      - uses: actions/upload-artifact@v4
        with:
          name: Nearfield-${{ runner.os }}
          path: dist/Nearfield-*
          if-no-files-found: error
