title: Jira
description: Work items, boards and sprints in Jira Cloud.
help: https://id.atlassian.com/manage-profile/security/api-tokens

fields:
  site:
    label: Site
    kind: host
    hint: Such as acme.atlassian.net
  email:
    label: Email
    pattern: '[^@\s]+@[^@\s]+'
    hint: The address of your Atlassian account.
  token:
    label: API token
    kind: secret
    hint: Make one without scopes, which is the kind that acli takes. Give it an expiry date.

cli:
  command: acli
  env:
    JIRA_SITE: '{{site}}'
    JIRA_EMAIL: '{{email}}'
    JIRA_API_TOKEN: '{{token}}'
  login: |
    printf '%s\n' "$JIRA_API_TOKEN" | acli jira auth login --site "$JIRA_SITE" --email "$JIRA_EMAIL" --token
  readOnly:
    - jira auth status
    - jira workitem search
    - jira workitem view
    - jira workitem attachment list
    - jira workitem comment list
    - jira workitem link list
    - jira workitem link type
    - jira project list
    - jira project view
    - jira board search
    - jira board list-projects
    - jira board list-sprints
    - jira sprint view
    - jira sprint list-workitems
    - jira filter list
    - jira filter search
    - jira dashboard search
    - --version
    - ... --help
