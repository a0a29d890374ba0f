# Cloudflare's API. https://developers.cloudflare.com/api/
version: 1
name: cloudflare
hosts: [api.cloudflare.com, api.fed.cloudflare.com]
openTls: false
basePaths: /client/v4

shapes:
  # `permissions` is what the caller may do with the zone.
  zone: [permissions, tenant, tenant_unit, meta: [step, "*_quota", multiple_railguns_allowed, wildcard_proxiable],
    plan: [id, currency, frequency, is_subscribed, can_subscribe, legacy_discount, externally_managed]]
  # A record's name ends in the zone's, and the request named the zone.
  record: [zone_id, zone_name, comment_modified_on, tags_modified_on, meta: [auto_added, source], locked, proxiable]
  # A Pages deployment repeats its project's settings.
  deployment: [build_config, env_vars, source, project_id, kv_namespaces, compatibility_*, build_image_major_version,
    usage_model]

rules:
  # What users stored.
  - id: raw-content
    match:
      path: [/accounts/:id/storage/kv/namespaces/:ns/values/**, /accounts/:id/r2/buckets/:bucket/objects/:key/**,
        /accounts/:id/workers/scripts/:name, /accounts/:id/workers/**/content/**]
    raw: true

  - id: resources
    level: lean
    drop: [result: [legacy_flags, account.legacy_flags, organizations.permissions, policies.permission_groups.meta]]
    dropNull: result.**
    except: [result: [value, metadata]]

  - id: zones
    level: lean
    match:
      path: /zones/:id
      shape: { result.name_servers: "*", result.development_mode: "*", success: "*" }
    drop: result.<zone>
    dropNull: result.**

  # How a zone came to Cloudflare is in the read of that zone.
  - id: zone-list
    level: lean
    match: { path: /zones }
    drop: [result: [<zone>, original_*, owner, meta, activated_on]]
    dropNull: result.**

  - id: dns-record
    level: lean
    match:
      path: /zones/:id/dns_records/:record
      shape: { result.proxiable: "*", result.ttl: "*", success: "*" }
    drop: result.<record>
    dropEmpty: [result: [comment, settings, meta]]

  # When a record was first made is in the read of that record.
  - id: dns-records
    level: lean
    match: { path: /zones/:id/dns_records }
    drop: [result: [<record>, created_on]]
    dropEmpty: [result: [comment, settings, meta]]

  # A role's name says what it allows, and /roles spells that out.
  - id: members
    level: lean
    match: { path: [/accounts/:id/members, /memberships] }
    drop: [result: [permissions, roles: [permissions, description], policies.*_groups.meta,
      account: [settings, legacy_flags]]]
    dropNull: result.**

  - id: pages-projects
    level: lean
    match: { path: [/accounts/:id/pages/projects, /accounts/:id/pages/projects/:name] }
    drop: [result: ["*_deployment": [<deployment>, stages], build_config.web_analytics_*, "*_script_name"]]
    dropNull: result.**

  - id: pages-deployments
    level: lean
    match: { path: /accounts/:id/pages/projects/:name/deployments }
    drop: [result: [<deployment>, stages: [started_on, ended_on]]]
    dropNull: result.**

  # A list of certificates says whom each is for and when it ends. One read by its id keeps its PEM text.
  - id: certificates
    level: lean
    match:
      path: [/certificates, /zones/:id/client_certificates, /zones/:id/origin_tls_client_auth,
        /zones/:id/custom_hostnames, /zones/:id/origin_tls_client_auth/hostnames/certificates,
        /accounts/:id/mtls_certificates]
    drop: [result: [certificate, csr, certificates, ssl: [custom_certificate, custom_key]]]
    dropNull: result.*

  # A tunnel has four connections from each connector. /connections describes them.
  - id: tunnels
    level: lean
    match: { path: [/accounts/:id/cfd_tunnel, /accounts/:id/tunnels] }
    drop: [result: [account_tag, connections: [id, uuid, opened_at]]]
    dropNull: result.**

  # These hashes name a script's content and its version. Requests name it by `id`.
  - id: workers
    level: lean
    match: { path: /accounts/:id/workers/scripts }
    drop: [result: [etag, etag_bypass, deployment_id]]
    dropNull: result.**
