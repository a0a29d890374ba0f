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
  paging: [meta, metadata, links]
  # `created_at` is `created` in milliseconds.
  monitor: [org_id, created_at, creator.id, options: [locked, notify_audit, include_tags, new_host_delay]]
  # How a widget is drawn, as against what it queries.
  widget: [layout, definition: [title_size, title_align, show_legend, legend_*, show_title, background_color, font_size,
    text_align, vertical_align, show_tick, tick_*, has_padding, autoscale, precision, "*yaxis", timeseries_background,
    requests: [style, response_format, conditional_formats: [palette, custom_*_color]], widgets.<widget>]]
  incident: [attributes: [field_analytics, creation_idempotency_key, "*_by_uuid", fields.*.type,
    incident_type_uuid, "*_by.data.attributes": [uuid, icon]], relationships.user_defined_fields]

rules:
  - id: noise
    match: { path: /api/** }
    dropLinks: <pictures>

  - id: resources
    level: lean
    match: { path: /api/** }
    dropNull: "**"
    dropLinks: <pictures>
    except: <paging>

  # A role brings the ids of up to 300 permissions, and a list of users describes each one. /roles/:id/permissions
  # names those of one role.
  - id: people
    level: lean
    match:
      path: [/api/v2/users, /api/v2/users/:id, /api/v2/roles, /api/v2/roles/:id/users, /api/v2/team]
      shape: { data.type: users, data.attributes.handle: "*", data.attributes.service_account: "*" }
    drop: [data.relationships: [permissions, team_links, user_team_permissions]]
    dropNull: "**"
    dropLinks: <pictures>
    narrow: { included: [id, type, attributes: [name, handle, email]] }
    except: <paging>

  - id: monitors
    level: lean
    match:
      path: [/api/v1/monitor, /api/v1/monitor/:id, /api/v1/monitor/groups/search]
      shape: { overall_state: "*", query: "*", org_id: "*" }
    # A search counts its monitors by every tag. `all_tags` joins lists that stay.
    drop: [<monitor>, monitors.<monitor>, counts.tag, groups.all_tags]
    dropNull: "**"
    except: [<paging>, options.silenced]

  # `gohai` is an inventory of the hardware, as JSON in a string.
  - id: hosts
    level: lean
    match:
      path: /api/v1/hosts
      shape: { host_list.host_name: "*", total_matching: "*" }
    drop: [host_list.meta: [gohai, agent_checks, "*V", install_method, logs_agent, network, host_id, timezones,
      socket-*, agent_flavor]]
    dropNull: host_list.**

  - id: dashboards
    level: lean
    match:
      path: [/api/v1/dashboard/:id, /api/v1/notebooks, /api/v1/notebooks/:id]
      shape: { widgets.definition: "*", layout_type: "*", author_handle: "*" }
    drop: [widgets.<widget>, data.attributes: [author.icon, cells.attributes: [<widget>, graph_size]]]
    dropNull: "**"
    except: <paging>

  # A result's total time stays. One result, read by its id, has the time of each phase.
  - id: synthetic-results
    level: lean
    match: { path: [/api/v1/synthetics/tests/:id/results, /api/v1/synthetics/tests/browser/:id/results] }
    drop: [results.result: [timings: [dns, tcp, ssl, firstByte, download, redirect, wait], device: [height, width]]]
    dropNull: "**"

  # What a test sends, and how it retries, is in the read of that test.
  - id: synthetic-tests
    level: lean
    match: { path: [/api/v1/synthetics/tests, /api/v1/synthetics/tests/search] }
    drop: tests.creator.handle
    dropNull: "**"
    narrow:
      tests.config: [request: [method, url, host, port], assertions, steps.name]
      tests.options: tick_every

  # A threshold's `*_display` is the number beside it, as text.
  - id: objectives
    level: lean
    match: { path: [/api/v1/slo, /api/v1/slo/:id] }
    drop: [data: [type_id, creator.handle, thresholds.*_display]]
    dropNull: "**"
    except: <paging>

  # A rule's code, and the standards that it serves, are in the read of that rule.
  - id: detection-rules
    level: lean
    match: { path: /api/v2/security_monitoring/rules }
    drop: [data: [defaultTags, options.complianceRuleOptions: [regoRule, complianceFrameworks]]]
    dropNull: "**"
    except: <paging>

  - id: metrics
    level: lean
    match: { path: /api/v1/query }
    drop: [resp_version, series: [query_index, unit: [id, plural, scale_factor]]]
    dropEmpty: [times, values, series: [attributes, aggr]]

  - id: incidents
    level: lean
    match:
      path: [/api/v2/incidents, /api/v2/incidents/:id]
      shape: { data.type: incidents, data.attributes.customer_impacted: "*" }
    # A search returns its incidents three times over, and counts them by every person who ever touched one.
    drop: [data: [<incident>, relationships.incidents_relationship, attributes: [incidents.data.<incident>,
      facets: [created_by, last_modified_by, responder, commander]]]]
    dropNull: "**"
    narrow: { included: [id, type, attributes: [name, handle, email, title, attachment*]] }
    except: <paging>

  # What programs logged stays, nulls included. What goes is how Datadog came to keep and index it. A signal's
  # `samples` are whole copies of the logs that raised it.
  - id: events
    level: lean
    match:
      path: [/api/v2/logs/events, /api/v2/spans/events, /api/v2/events, /api/v2/audit/events, /api/v2/rum/events,
        /api/v2/ci/*/events, /api/v2/security_monitoring/signals/**]
    drop: &indexing [meta: [request_id, elapsed], data.attributes: [resource_hash, ingestion_reason, retained_by,
      single_span, attributes: [_dd, samples: [content, trackKey], workflow.high_cardinality, relatedLogsQueryUrl],
      gated: [samples: [content, trackKey], relatedQuery.queries]]]

  - id: searches
    level: lean
    match:
      method: POST
      path: [/api/v2/logs/events/search, /api/v2/spans/events/search, /api/v2/events/search,
        /api/v2/audit/events/search, /api/v2/rum/events/search, /api/v2/ci/*/events/search,
        /api/v2/security_monitoring/signals/search, /api/v2/*/analytics/aggregate, /api/v2/query/timeseries,
        /api/v2/query/scalar, /api/v1/logs-queries/list]
    drop: *indexing
