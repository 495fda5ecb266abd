# Copy this to .github/workflows/conform.yml, and put your own adapter after the "--".
name: conform
on: [push, pull_request]
permissions:
  contents: read
jobs:
  conform:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache: false
      # Name a release in place of "latest", since another version may draw other cases.
      - run: go install github.com/tilecheck/tilecheck/cmd/tilecheck@latest
      - run: tilecheck conform --format json -o conform.json -- python3 adapter.py
      - if: always()
        run: |
          tilecheck report conform.json --format junit -o conform.xml || true
          tilecheck report conform.json
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: conform
          path: conform.*
