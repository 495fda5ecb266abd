version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [depguard, errorlint, gocognit, misspell, revive, unconvert]
  settings:
    gocognit:
      min-complexity: 35
    errcheck:
      # Writers here are buffers that remember a failure, or standard error.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      rules:
        model:
          files: ['**/model/**', '!$test']
          list-mode: strict
          allow:
            - $gostd
            - github.com/tilecheck/tilecheck/model
            - github.com/tilecheck/tilecheck/internal/bitset
            - github.com/tilecheck/tilecheck/internal/collective
            - github.com/tilecheck/tilecheck/internal/words
        checkers:
          files: ['**/spec/**', '**/invariants/**', '**/linearizability/**', '**/internal/check/**', '**/internal/ledger/**', '!$test']
          deny:
            - {pkg: github.com/tilecheck/tilecheck/model/tiling, desc: a checker must not call the code that it checks}
            - {pkg: github.com/tilecheck/tilecheck/exec, desc: a checker must not call the code that it checks}
            - {pkg: github.com/tilecheck/tilecheck/gen, desc: a checker must not call the code that it checks}
        spec:
          files: ['**/spec/**', '!$test']
          deny:
            - {pkg: github.com/tilecheck/tilecheck/internal/check, desc: spec states laws and checks nothing}
            - {pkg: github.com/tilecheck/tilecheck/invariants, desc: spec states laws and checks nothing}
            - {pkg: github.com/tilecheck/tilecheck/linearizability, desc: spec states laws and checks nothing}
        core:
          files: ['**/spec/**', '**/invariants/**', '**/linearizability/**', '**/internal/check/**', '**/internal/ledger/**', '**/exec/**', '!$test']
          deny:
            - {pkg: github.com/tilecheck/tilecheck/internal/formats, desc: the core knows nothing of files or terminals}
            - {pkg: github.com/tilecheck/tilecheck/internal/render, desc: the core knows nothing of files or terminals}
            - {pkg: github.com/tilecheck/tilecheck/reports, desc: the core knows nothing of files or terminals}
        formats:
          files: ['**/internal/formats/**', '!$test']
          deny:
            - {pkg: github.com/tilecheck/tilecheck/internal/check, desc: a reader judges nothing}
        below-sweeps:
          files: ['**/spec/**', '**/invariants/**', '**/linearizability/**', '**/internal/check/**', '**/internal/ledger/**', '**/exec/**', '**/gen/**', '**/reports/**', '**/internal/render/**', '**/internal/formats/**', '**/internal/adapter/**', '!$test']
          deny:
            - {pkg: github.com/tilecheck/tilecheck/internal/sweep, desc: it is above this package}
            - {pkg: github.com/tilecheck/tilecheck/internal/catalogue, desc: it is above this package}
            - {pkg: github.com/tilecheck/tilecheck/internal/conformance, desc: it is above this package}
            - {pkg: github.com/tilecheck/tilecheck/internal/commands, desc: it is above this package}
        sweeps:
          files: ['**/internal/sweep/**', '!$test']
          deny:
            - {pkg: github.com/tilecheck/tilecheck/internal/catalogue, desc: the runner knows no subject}
            - {pkg: github.com/tilecheck/tilecheck/internal/conformance, desc: the runner knows no subject}
            - {pkg: github.com/tilecheck/tilecheck/internal/commands, desc: the runner knows no subject}
        subjects:
          files: ['**/internal/catalogue/**', '**/internal/conformance/**', '!$test']
          deny:
            - {pkg: github.com/tilecheck/tilecheck/internal/commands, desc: it is above this package}
        front-door:
          files: ['**/internal/**', '**/exec/**', '!$test']
          deny:
            - {pkg: github.com/tilecheck/tilecheck/invariants, desc: the front door is for users; import the checker itself}
  exclusions:
    presets: [std-error-handling]
    rules:
      # The planted faults of gen are deprecated for users, and are still what the project's own checks use.
      - {linters: [staticcheck], text: 'SA1019: .*gen\.(Faults?|CarelessComposition|MergeDroppingStarts) '}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
