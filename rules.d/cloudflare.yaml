# Cloudflare's API. https://developers.cloudflare.com/api/
version: 1
name: cloudflare
hosts: [api.cloudflare.com, api.fed.cloudflare.com]
openTls: false
basePaths: /client/v4

shapes:
  # `permissions` is what the caller may do with the zone.
  zone: [permissions, tenant, tenant_unit, meta: [step, multiple_railguns_allowed],
    plan: [currency, frequency, is_subscribed, can_subscribe, legacy_discount]]
  # A record's name ends in the zone's.
  record: [zone_name, comment_modified_on, tags_modified_on]
  # In a project, a deployment repeats the project's settings.
  deployment: [build_config, env_vars, source, project_id, kv_namespaces, compatibility_*, build_image_major_version,
    usage_model]

defaults:
  zone: { "*": null, meta.phishing_detected: false, plan.externally_managed: false }
  record: { locked: false, meta.auto_added: false, meta.source: primary }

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

  - id: zones
    level: lean
    match:
      path: /zones/:id
      shape: { result.name_servers: "*", result.development_mode: "*", success: "*" }
    drop: result.<zone>
    dropDefault: result.<zone>

  - id: zone-list
    level: lean
    match: { path: /zones }
    drop: [result: [<zone>, activated_on]]
    dropDefault: result.<zone>

  - id: dns-record
    level: lean
    match:
      path: /zones/:id/dns_records/:record
      shape: { result.proxiable: "*", result.ttl: "*", success: "*" }
    drop: result.<record>
    dropDefault: result.<record>
    dropEmpty: [result: [comment, settings, meta]]

  # When a record was first made is in the read of that record.
  - id: dns-records
    level: lean
    match: { path: /zones/:id/dns_records }
    drop: [result: [<record>, created_on]]
    dropDefault: result.<record>
    dropEmpty: [result: [comment, settings, meta]]

  # A role's name says what it allows, and /roles spells that out.
  - id: members
    level: lean
    match: { path: [/accounts/:id/members, /memberships] }
    drop: [result: [roles: [permissions, description], policies.permission_groups.meta, account.legacy_flags]]

  - id: pages-projects
    level: lean
    match: { path: [/accounts/:id/pages/projects, /accounts/:id/pages/projects/:name] }
    drop: [result: ["*_deployment": [<deployment>, stages], "*_script_name"]]

  # Here each deployment's settings stay: what changed between two is why one failed.
  - id: pages-deployments
    level: lean
    match: { path: /accounts/:id/pages/projects/:name/deployments }
    drop: [result: [project_id, stages: [started_on, ended_on]]]

  # A list of certificates says whom each is for and when it ends. One read by its id keeps its PEM text.
  - id: certificates
    level: lean
    match:
      path: [/certificates, /zones/:id/client_certificates, /zones/:id/origin_tls_client_auth,
        /zones/:id/custom_hostnames, /zones/:id/origin_tls_client_auth/hostnames/certificates,
        /accounts/:id/mtls_certificates]
    drop: [result: [certificate, csr, certificates, ssl: [custom_certificate, custom_key]]]
    dropNull: result.*

  # A connection's `uuid` is its `id` again.
  - id: tunnels
    level: lean
    match: { path: [/accounts/:id/cfd_tunnel, /accounts/:id/tunnels] }
    drop: [result: [account_tag, connections.uuid]]
    dropNull: result.*

  - id: workers
    level: lean
    match: { path: /accounts/:id/workers/scripts }
    drop: result.etag_bypass
    dropNull: result.*
