# Auth0's Management API. https://auth0.com/docs/api/management/v2
version: 1
name: auth0
hosts: ["*.auth0.com", "*.auth0app.com"]
openTls: false
namedBy: { paths: [/api/v2/**] }

shapes:
  pictures: [picture, picture_large, identities.profileData.picture]
  # Tenants choose these keys, and a null in them is a value that they set.
  metadata: ["**.*_metadata"]
  # Every application repeats the tenant's name and its signing certificate.
  client: [signing_keys, tenant]
  unset-client: [client_aliases, native_social_login, native_social_login.*]
  # `current_version` is `deployed_version` again.
  action: [current_version, deployed_version: [created_at, updated_at, supported_triggers]]
  # `_id` is `log_id` again. `scopes` is every permission of the token that called the Management API.
  log: [_id, auth0_client, $event_schema, tenant_name, environment_name,
    location_info: [country_code3, latitude, longitude, continent_code],
    details: [request: [auth.credentials.scopes, userAgent, ip], response.body: [<pictures>, <client>],
    prompts: [initiatedAt, completedAt, timers, stats]]]

defaults:
  application: { callback_url_template: false, cross_origin_auth: false, cross_origin_authentication: false,
    is_token_endpoint_ip_header_trusted: false, sso_disabled: false, custom_login_page_on: true,
    jwt_configuration.secret_encoded: false, native_social_login.*.enabled: false }

rules:
  - id: noise
    match: { path: /api/v2/** }
    drop: [<pictures>, users.<pictures>, members.<pictures>]

  - id: resources
    level: lean
    match: { path: /api/v2/**, shape: { user_id: "*", identities.isSocial: "*" } }
    drop: [<pictures>, users.<pictures>, members.<pictures>, <action>, bindings.action.<action>, actions.<action>]
    dropNull: "**"
    except: [<metadata>, "**.options", next]

  - id: client
    level: lean
    match: { path: /api/v2/clients/:id, shape: { client_id: "*", signing_keys.pkcs7: "*" } }
    secret: true
    drop: <client>
    dropDefault: [<application>]
    dropNull: "**"
    dropEmpty: <unset-client>
    except: <metadata>

  # One application, read by its id, keeps its secret.
  - id: clients
    level: lean
    match: { path: /api/v2/clients }
    secret: true
    drop: [<client>, client_secret, clients: [<client>, client_secret]]
    dropDefault: [<application>, clients.<application>]
    dropNull: "**"
    dropEmpty: [<unset-client>, clients.<unset-client>]
    except: [<metadata>, next]

  # Cuts nothing: an update replaces all of an API's `scopes`, with their descriptions.
  - id: apis
    level: lean
    match: { path: /api/v2/resource-servers }

  # An update replaces all of a connection's `options`, which hold its provider's secret.
  - id: connections
    level: lean
    match: { path: [/api/v2/connections, /api/v2/connections/:id, /api/v2/clients/:id/connections] }
    secret: true
    dropNull: "**"
    except: [next, "**": [options, metadata]]

  # A call to the Management API is logged with its whole answer. One entry, read by its id, keeps that, and here a
  # failed call keeps its reason.
  - id: logs
    level: lean
    match: { path: [/api/v2/logs, /api/v2/users/:id/logs] }
    drop: [<log>, logs.<log>]
    dropNull: "**"
    narrow: { "**.details.response.body": [error*, message, statusCode, id, "*_id", name] }
    except: ["**.details.request.body"]

  - id: log-entry
    level: lean
    match: { path: /api/v2/logs/:id, shape: { log_id: "*", _id: "*", isMobile: "*" } }
    drop: <log>
    dropNull: "**"
    except: details.request.body
