# Auth0's Management API. https://auth0.com/docs/api/management/v2
version: 1
name: auth0
hosts: ["*.auth0.com", "*.auth0app.com"]
openTls: false

shapes:
  pictures: [picture, picture_large, identities.profileData.picture]
  # Tenants choose these keys, and a null in them is a value that they set.
  metadata: ["**.*_metadata"]
  # Every application repeats the tenant's signing certificate, and may hold a whole login page.
  client: [signing_keys, tenant, callback_url_template, custom_login_page, custom_login_page_preview, form_template,
    logo_uri, cross_origin_auth, is_token_endpoint_ip_header_trusted, owners, jwt_configuration.secret_encoded]
  # What a list of applications leaves to the read of one.
  listed-client: [<client>, client_secret, refresh_token, native_social_login, custom_login_page_on, client_aliases,
    cross_origin_authentication, sso_disabled, encryption_key]
  # `current_version` is `deployed_version` again.
  action: [current_version, deployed_version: [created_at, updated_at, supported_triggers]]
  # `_id` is `log_id` again. `scopes` is every permission of the token that called the Management API.
  log: [_id, auth0_client, $event_schema, tenant_name, environment_name,
    location_info: [country_code3, latitude, longitude, continent_code],
    details: [request: [auth.credentials.scopes, userAgent, ip], response.body: [<pictures>, <client>],
    prompts: [initiatedAt, completedAt, timers, stats]]]

rules:
  - id: noise
    match: { path: /api/v2/** }
    drop: [<pictures>, users.<pictures>, members.<pictures>]

  - id: resources
    level: lean
    match: { path: /api/v2/**, shape: { user_id: "*", identities.isSocial: "*" } }
    drop: [<pictures>, users.<pictures>, members.<pictures>, <action>, bindings.action.<action>,
      actions: [<action>, deployed_version: [code, dependencies, secrets]]]
    dropNull: "**"
    except: [<metadata>, next]

  - id: client
    level: lean
    match: { path: /api/v2/clients/:id, shape: { client_id: "*", signing_keys.pkcs7: "*" } }
    drop: <client>
    dropNull: "**"
    except: <metadata>

  # One application, read by its id, keeps its secret.
  - id: clients
    level: lean
    match: { path: /api/v2/clients }
    drop: [<listed-client>, clients.<listed-client>]
    dropNull: "**"
    except: [<metadata>, next]

  # Every tenant has the Management API among its own, with some 200 scopes.
  - id: apis
    level: lean
    match: { path: /api/v2/resource-servers }
    drop: [scopes.description, resource_servers.scopes.description]

  # One connection, read by its id, keeps its scripts, its certificates and its rules for passwords.
  - id: connections
    level: lean
    match: { path: [/api/v2/connections, /api/v2/clients/:id/connections] }
    drop: ["**.options": [customScripts, oidc_metadata, cert, signingCert, metadataXml, passkey_options,
      password_*, authentication_methods, strategy_version, mfa.return_enroll_settings, icon_url]]
    dropNull: "**"
    except: next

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
