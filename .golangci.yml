version: "2"

linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nilerr, revive, unconvert, unparam]
  settings:
    misspell:
      locale: ""
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: var-naming
    staticcheck:
      dot-import-whitelist: [shopreview/test/testenv]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]
