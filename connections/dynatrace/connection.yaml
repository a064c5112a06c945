title: Dynatrace
description: Logs, problems, dashboards and workflows, through dtctl.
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
  readOnly: [get, describe, query]
