title: Google Cloud
description: Incidents at Google Cloud that touch your project.
help: https://docs.cloud.google.com/service-health/docs/list-events

fields:
  project:
    label: Project ID
    hint: Such as acme-prod. The Service Health API must be enabled in it.
    pattern: '([a-z0-9.-]+:)?[a-z][a-z0-9-]{4,28}[a-z0-9]|\d+'
  key:
    label: Service account key
    kind: secret
    multiline: true
    hint: Paste the whole JSON key file, of an account with only the Personalized Service Health Viewer role.
    pattern: '\{[^]*"private_key"[^]*\}'

check:
  signIn:
    kind: google-service-account
    url: https://oauth2.googleapis.com/token
    key: '{{key}}'
    scope: https://www.googleapis.com/auth/cloud-platform
  probes:
    - name: Incidents
      url: https://servicehealth.googleapis.com/v1/projects/{{project}}/locations/global/events?filter=state%3DACTIVE%20category%3DINCIDENT&pageSize=100&fields=events.name,unreachable
      expect:
        - { at: events, is: 0, whenAbsent: 0, otherwise: Active incidents }
        - { at: unreachable, is: 0, whenAbsent: 0, otherwise: Locations that Google could not ask, state: unknown }
