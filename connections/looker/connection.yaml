title: Looker
description: Whether your Looker instance signs you in and answers.
help: https://docs.cloud.google.com/looker/docs/api-auth

fields:
  url:
    label: API URL
    kind: url
    hint: Such as https://acme.cloud.looker.com, with the API's port if it has its own.
  clientId:
    label: Client ID
    hint: Of an API key. Its user needs no permissions beyond signing in.
  clientSecret:
    label: Client secret
    kind: secret

check:
  signIn:
    kind: form
    url: '{{url}}/api/4.0/login'
    form:
      client_id: '{{clientId}}'
      client_secret: '{{clientSecret}}'
    scheme: token
  probes:
    - name: API
      url: '{{url}}/api/4.0/user?fields=id'
