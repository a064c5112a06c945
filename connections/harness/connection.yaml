title: Harness
description: Pipelines, their runs and logs.
help: https://developer.harness.io/docs/platform/automation/api/add-and-manage-api-keys

fields:
  token:
    label: API token
    kind: secret
    pattern: '[ps]at(\.[^.\s]+){3}'
    hint: It begins with pat. or sat. Give it an expiry date.
  url:
    label: Harness URL
    kind: url
    default: https://app.harness.io
  org:
    label: Default organisation
    hint: Its identifier, and not its name.
    optional: true
  project:
    label: Default project
    hint: Its identifier, and not its name.
    optional: true

cli:
  command: harness
  env:
    HARNESS_API_KEY: '{{token}}'
    HARNESS_API_URL: '{{url}}'
    HARNESS_ORG: '{{org}}'
    HARNESS_PROJECT: '{{project}}'
  readOnly:
    - list
    - get
    - auth status
    - version
    - ... --help
