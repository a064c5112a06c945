title: Dynatrace
description: Logs, problems, dashboards and workflows.
help: https://docs.dynatrace.com/docs/manage/identity-access-management/access-tokens-and-oauth-clients/platform-tokens

fields:
  url:
    label: Environment URL
    kind: url
    hint: Such as https://abc12345.apps.dynatrace.com
  token:
    label: Platform token
    kind: secret
    hint: Give it an expiry date, and only the scopes that your bots need.

cli:
  command: dtctl
  env:
    DT_ENVIRONMENT_URL: '{{url}}'
    DT_API_TOKEN: '{{token}}'
    DTCTL_DISABLE_KEYRING: '1'
  # dtctl fills in the variables as it reads this.
  login: |
    cat >"$HOME/config.yaml" <<'CONFIG'
    apiVersion: dtctl.io/v1
    kind: Config
    current-context: owner
    contexts:
      - name: owner
        context:
          environment: ${DT_ENVIRONMENT_URL}
          token-ref: owner
    tokens:
      - name: owner
        token: ${DT_API_TOKEN}
    CONFIG
  readOnly:
    - get
    - describe
    - query
    - logs
    - history
    - diff
    - find
    - inspect
    - verify
    - wait query
    - auth whoami
    - doctor
    - commands
    - version
    - ... --help

check:
  probes:
    - name: Problems
      url: '{{url}}/platform/classic/environment-api/v2/problems?problemSelector=status(%22open%22)&pageSize=1'
      headers:
        authorization: Bearer {{token}}
      expect:
        - { at: totalCount, is: 0, otherwise: Open problems }
