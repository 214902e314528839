# Builds the archives and Debian packages into dist/, and publishes nothing. See docs/platforms.md.
version: 2
project_name: filewright

before:
  hooks:
    - packaging/prepare

builds:
  # With the grammars, which are C. Zig compiles that for each system. For Linux it links musl in,
  # so that the binary is static and runs on any distribution.
  - id: with-grammars
    main: ./cmd/filewright
    goos: [linux, windows]
    goarch: [amd64, arm64]
    env:
      - CGO_ENABLED=1
      - CGO_CFLAGS=-O2
      - >-
        CC=zig cc -target {{ if eq .Arch "amd64" }}x86_64{{ else }}aarch64{{ end }}-{{ .Os }}-{{ if eq .Os "linux" }}musl{{ else }}gnu{{ end }}
    flags: [-trimpath]
    # Host names and users are looked up by Go's own code, as without cgo.
    tags: [netgo, osusergo]
    # With the v, as `go install` reports it.
    ldflags: &ldflags ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

  # Linking C for macOS takes Apple's SDK.
  - id: without-grammars
    main: ./cmd/filewright
    goos: [darwin]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: *ldflags
    mod_timestamp: "{{ .CommitTimestamp }}"

snapshot:
  # It sorts after the last release and before the next, for dpkg too.
  version_template: "{{ incpatch .Version }}-snapshot+{{ .ShortCommit }}{{ if .IsGitDirty }}.dirty{{ end }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - src: .cache/THIRD_PARTY_LICENSES
        strip_parent: true
      - README.md
      - docs/*
      - src: .cache/completions/*
        dst: completions

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The Filewright authors
    section: devel
    priority: optional
    license: MIT
    description: |-
      file tools for AI coding agents, as an MCP server and from the shell
      Filewright reads, finds, searches and edits files inside allowed folders.
      An edit lands exactly where it was meant, or nothing changes, and every
      change can be undone.
    mtime: "{{ .CommitDate }}"
    contents:
      - src: LICENSE
        dst: /usr/share/doc/filewright/copyright
      - src: .cache/THIRD_PARTY_LICENSES
        dst: /usr/share/doc/filewright/THIRD_PARTY_LICENSES
      - src: README.md
        dst: /usr/share/doc/filewright/README.md
      - src: docs/*
        dst: /usr/share/doc/filewright/docs/
      - src: .cache/completions/filewright.bash
        dst: /usr/share/bash-completion/completions/filewright
      - src: .cache/completions/filewright.zsh
        dst: /usr/share/zsh/vendor-completions/_filewright
      - src: .cache/completions/filewright.fish
        dst: /usr/share/fish/vendor_completions.d/filewright.fish

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
