version: "2"

run:
  build-tags: [interop]

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - forbidigo
    - gocognit
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocognit:
      min-complexity: 30
    misspell:
      mode: restricted
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
        - name: error-return
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: redefines-builtin-id
        - name: unused-parameter
        - name: var-naming
    # Only the write pipeline changes files.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^os\.(Root\.)?(WriteFile|OpenFile|Chtimes|Create|CreateTemp|Rename|Remove|RemoveAll|Mkdir|MkdirAll|MkdirTemp|Chmod|Chown|Link|Symlink|Truncate)$
          msg: files are changed through internal/txn
        - pattern: ^disk\.(Create|Save|Overwrite|Mkdir|Symlink|HardLink|Rename|RenameOver|RemoveAll|SetMode|SetDirMeta)$
          msg: only the pipeline makes these calls
    # The layers of docs/architecture.md: a package imports only from the rows below its own.
    depguard:
      rules:
        sdk:
          files: ["!**/internal/mcpserver/**", "!$test"]
          deny:
            - pkg: github.com/modelcontextprotocol/go-sdk
              desc: only internal/mcpserver knows the MCP SDK
        tools:
          files: ["**/internal/tools/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/filewright/filewright/internal/mcpserver
            - pkg: github.com/filewright/filewright/internal/clients
        review:
          files: ["**/internal/review/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/filewright/filewright/internal/mcpserver
            - pkg: github.com/filewright/filewright/internal/clients
            - pkg: github.com/filewright/filewright/internal/tools
            - pkg: github.com/filewright/filewright/internal/txn
        browser:
          files: ["!**/internal/fixture/browser/**", "!**/bench/**", "!$test"]
          deny:
            - pkg: github.com/chromedp
              desc: the browser's driver stays out of the binary
        hook:
          files: ["**/internal/hook/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/filewright/filewright/internal/mcpserver
            - pkg: github.com/filewright/filewright/internal/clients
            - pkg: github.com/filewright/filewright/internal/tools
        library:
          files: ["${config-path}/*.go", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/filewright/filewright/internal/mcpserver
            - pkg: github.com/filewright/filewright/internal/clients
            - pkg: github.com/filewright/filewright/internal/hook
            - pkg: github.com/filewright/filewright/internal/tools
        engine:
          files: ["**/internal/engine/**", "**/internal/read/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/filewright/filewright$
            - pkg: github.com/filewright/filewright/internal/mcpserver
            - pkg: github.com/filewright/filewright/internal/clients
            - pkg: github.com/filewright/filewright/internal/hook
            - pkg: github.com/filewright/filewright/internal/tools
        observe:
          files: ["**/internal/observe/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/filewright/filewright
          allow:
            - github.com/filewright/filewright/internal/snapshot
            - github.com/filewright/filewright/internal/watch
            - github.com/filewright/filewright/internal/search/walk
            - github.com/filewright/filewright/internal/workspace
            - github.com/filewright/filewright/internal/history
            - github.com/filewright/filewright/internal/disk
            - github.com/filewright/filewright/internal/text
            - github.com/filewright/filewright/internal/fault
            - github.com/filewright/filewright/internal/wording
        mechanisms:
          files: ["**/internal/txn/**", "**/internal/lineage/**", "**/internal/snapshot/**", "**/internal/watch/**", "**/internal/patch/**", "**/internal/search/**", "**/internal/place/**", "**/internal/check/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/filewright/filewright
          allow:
            - github.com/filewright/filewright/internal/search/
            - github.com/filewright/filewright/internal/inotify
            - github.com/filewright/filewright/internal/lineage
            - github.com/filewright/filewright/internal/match
            - github.com/filewright/filewright/internal/workspace
            - github.com/filewright/filewright/internal/history
            - github.com/filewright/filewright/internal/symbols
            - github.com/filewright/filewright/internal/disk
            - github.com/filewright/filewright/internal/child
            - github.com/filewright/filewright/internal/notebook
            - github.com/filewright/filewright/internal/text
            - github.com/filewright/filewright/internal/lang
            - github.com/filewright/filewright/internal/fault
            - github.com/filewright/filewright/internal/wording
        parts:
          files: ["**/internal/match/**", "**/internal/workspace/**", "**/internal/history/**", "**/internal/lsp/**", "**/internal/symbols/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/filewright/filewright
          allow:
            - github.com/filewright/filewright/internal/match/
            - github.com/filewright/filewright/internal/symbols/
            - github.com/filewright/filewright/internal/disk
            - github.com/filewright/filewright/internal/child
            - github.com/filewright/filewright/internal/notebook
            - github.com/filewright/filewright/internal/text
            - github.com/filewright/filewright/internal/lang
            - github.com/filewright/filewright/internal/fault
            - github.com/filewright/filewright/internal/wording
        base:
          files: ["**/internal/access/**", "**/internal/disk/**", "**/internal/inotify/**", "**/internal/child/**", "**/internal/notebook/**", "**/internal/picture/**", "**/internal/gitbinary/**", "**/internal/when/**", "**/internal/seen/**", "**/internal/text/**", "**/internal/lang/**", "**/internal/fault/**", "**/internal/wording/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/filewright/filewright
          allow:
            - github.com/filewright/filewright/internal/text
            - github.com/filewright/filewright/internal/fault
            - github.com/filewright/filewright/internal/wording
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (_test\.go$|^internal/(disk|history|snapshot|observe|fixture|review/notes)/|^bench/)
        linters: [forbidigo]
      # What hooks leave for each other is Filewright's own state, which the pipeline keeps every change out of.
      - path: ^internal/hook/state\.go$
        linters: [forbidigo]
      - path: ^internal/txn/
        linters: [forbidigo]
        text: only the pipeline
      # Roots are deprecated in the newest protocol revision, and clients still send them.
      - path: ^(internal/mcpserver/|cmd/filewright/.*_test\.go$)
        linters: [staticcheck]
        text: "SA1019: .*roots feature"

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
