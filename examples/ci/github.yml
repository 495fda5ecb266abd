# Copy this to .github/workflows/conform.yml, and put your own adapter after the "--".
# Set two variables of your repository: TILECHECK_URL, from which git can clone tilecheck, and
# TILECHECK_REF, a tag or a commit. Pin it, since another version may draw other cases.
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
      - name: Install tilecheck
        env:
          TILECHECK_URL: ${{ vars.TILECHECK_URL }}
          TILECHECK_REF: ${{ vars.TILECHECK_REF }}
        run: |
          git clone "${TILECHECK_URL:?}" "$RUNNER_TEMP/tilecheck"
          cd "$RUNNER_TEMP/tilecheck"
          git checkout "${TILECHECK_REF:?}"
          go install ./cmd/tilecheck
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
