# Datadog's API, at every site. https://docs.datadoghq.com/api/latest/
version: 1
name: datadog
# Not "*.datadoghq.com", which would take in the hosts that agents send telemetry to.
hosts: [api.datadoghq.com, api.us3.datadoghq.com, api.us5.datadoghq.com, api.ap1.datadoghq.com, api.ap2.datadoghq.com,
  api.uk1.datadoghq.com, api.datadoghq.eu, api.ddog-gov.com, api.us2.ddog-gov.com, app.datadoghq.com,
  us3.datadoghq.com, us5.datadoghq.com, ap1.datadoghq.com, ap2.datadoghq.com, uk1.datadoghq.com, app.datadoghq.eu,
  app.ddog-gov.com, us2.ddog-gov.com]
openTls: false
links: [links: [next, prev]]

shapes:
  pictures: [data.attributes: [icon, author.icon], included.attributes.icon]
  # `created_at` is `created` in milliseconds.
  monitor: [org_id, created_at, creator.id]
  # The relationships name the same people.
  incident: [attributes: [field_analytics, creation_idempotency_key, "*_by_uuid", "*_by.data.attributes.icon"]]

defaults:
  monitor: { deleted: null, priority: null, restricted_roles: null, options.locked: false, options.notify_audit: false,
    options.include_tags: true, options.new_host_delay: 300 }

rules:
  - id: noise
    match: { path: /api/** }
    dropLinks: <pictures>

  - id: resources
    level: lean
    match: { path: /api/** }
    dropLinks: <pictures>

  # A list of users describes each of their roles, with the ids of up to 300 permissions. A list of roles keeps those.
  - id: people
    level: lean
    match:
      path: [/api/v2/users, /api/v2/users/:id, /api/v2/roles, /api/v2/roles/:id/users, /api/v2/team]
      shape: { data.type: users, data.attributes.handle: "*", data.attributes.service_account: "*" }
    drop: [data.relationships: [team_links, user_team_permissions]]
    dropLinks: <pictures>
    narrow: { included: [id, type, attributes: [name, handle, email, disabled]] }

  - id: monitors
    level: lean
    match:
      path: [/api/v1/monitor, /api/v1/monitor/:id, /api/v1/monitor/groups/search]
      shape: { overall_state: "*", query: "*", org_id: "*" }
    # A search counts its monitors by every tag. `all_tags` joins lists that stay.
    drop: [<monitor>, monitors.<monitor>, counts.tag, groups.all_tags]
    dropDefault: [<monitor>, monitors.<monitor>]

  # `gohai` is an inventory of the hardware, as JSON in a string. `agent_checks` holds their errors, and stays.
  - id: hosts
    level: lean
    match:
      path: /api/v1/hosts
      shape: { host_list.host_name: "*", total_matching: "*" }
    drop: [host_list.meta: [gohai, install_method, host_id, timezones, socket-*, agent_flavor]]

  # Saving replaces every widget and cell, and a colour may be all that says which value is bad.
  - id: dashboards
    level: lean
    match:
      path: [/api/v1/dashboard/:id, /api/v1/notebooks, /api/v1/notebooks/:id]
      shape: { widgets.definition: "*", layout_type: "*", author_handle: "*" }
    dropLinks: <pictures>

  - id: synthetic-results
    level: lean
    match: { path: [/api/v1/synthetics/tests/:id/results, /api/v1/synthetics/tests/browser/:id/results] }
    drop: [results.result.device: [height, width]]

  - id: synthetic-tests
    level: lean
    match: { path: [/api/v1/synthetics/tests, /api/v1/synthetics/tests/search] }
    drop: tests.creator.handle

  # A threshold's `*_display` is the number beside it, as text.
  - id: objectives
    level: lean
    match: { path: [/api/v1/slo, /api/v1/slo/:id] }
    drop: [data: [type_id, creator.handle, thresholds.*_display]]

  # `defaultTags` are those that Datadog shipped the rule with, and `tags` those that it has.
  - id: detection-rules
    level: lean
    match: { path: /api/v2/security_monitoring/rules }
    drop: data.defaultTags

  - id: metrics
    level: lean
    match: { path: /api/v1/query }
    drop: [resp_version, series.unit: [id, plural]]
    dropDefault: { series.query_index: 0 }
    dropEmpty: [times, values, series: [attributes, aggr]]

  - id: incidents
    level: lean
    match:
      path: [/api/v2/incidents, /api/v2/incidents/:id]
      shape: { data.type: incidents, data.attributes.customer_impacted: "*" }
    # A search returns its incidents three times over, and counts them by every person who ever touched one.
    drop: [data: [<incident>, relationships.incidents_relationship, attributes: [incidents.data.<incident>,
      facets: [created_by, last_modified_by, responder, commander]]]]
    dropLinks: <pictures>

  # What programs logged stays, nulls included. What goes is how Datadog came to keep and index it.
  - id: events
    level: lean
    match:
      path: [/api/v2/logs/events, /api/v2/spans/events, /api/v2/events, /api/v2/audit/events, /api/v2/rum/events,
        /api/v2/ci/*/events, /api/v2/security_monitoring/signals/**]
    drop: &indexing [meta: [request_id, elapsed], data.attributes: [resource_hash, ingestion_reason, retained_by,
      single_span, attributes: [samples.trackKey, relatedLogsQueryUrl], gated.samples.trackKey]]

  - id: searches
    level: lean
    match:
      method: POST
      path: [/api/v2/logs/events/search, /api/v2/spans/events/search, /api/v2/events/search,
        /api/v2/audit/events/search, /api/v2/rum/events/search, /api/v2/ci/*/events/search,
        /api/v2/security_monitoring/signals/search, /api/v2/*/analytics/aggregate, /api/v2/query/timeseries,
        /api/v2/query/scalar, /api/v1/logs-queries/list]
    drop: *indexing
