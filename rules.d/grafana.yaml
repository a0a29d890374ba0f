# Grafana's HTTP API. https://grafana.com/docs/grafana/latest/developers/http_api/
# Self-hosted servers are known by shape. No shape fits a dashboard's own JSON, which users keep in files.
version: 1
name: grafana
hosts: ["*.grafana.net", "*.grafana.azure.com"]
openTls: false

shapes:
  pictures: [typeLogoUrl, avatarUrl, "*.avatarUrl"]
  # The state of the query editor, as against the query.
  editor: [editorMode, intervalFactor, intervalMs, maxDataPoints, step, exemplar, useBackend, disableTextWrap,
    fullMetaSearch, includeNullMetadata]
  # How a panel is drawn, as against what it queries. Units, thresholds and the text of a text panel stay.
  panel: [gridPos, pluginVersion, transparent, targets.<editor>, panels.<panel>,
    fieldConfig: [overrides, defaults: [custom, color]],
    options: [legend, tooltip, orientation, "*Mode", show*, text, wideLayout, minViz*, maxViz*, sizing, namePlacement,
      footer, cellHeight, percentChange*, code: [showLineNumbers, showMiniMap]],
    # The same for the panels that Grafana had before version 7.
    aliasColors, bars, dashLength, dashes, fill, fillGradient, hiddenSeries, legend, lines, linewidth, nullPointMode,
    percentage, pointradius, points, renderer, seriesOverrides, spaceLength, stack, steppedLine, tooltip, xaxis, yaxis,
    yaxes: [logBase, show], grid, colorBackground, colorValue, colors, gauge, sparkline, mappingType*,
    "*FontSize", rangeMaps, valueMaps, nullText, styles, cacheTimeout, editable, error, span, height, scopedVars,
    repeatIteration, paceLength, maxDataPoints]
  # The model repeats the `refId` and the data source that stand beside it.
  alert-query: [data.model: [<editor>, refId, datasource]]

rules:
  - id: noise
    match: { path: &people [/api/datasources, /api/datasources/uid/:uid, /api/datasources/name/:name, /api/org/users/**,
      /api/users/**, /api/user, /api/teams/**, /api/annotations, /api/serviceaccounts/**] }
    drop: <pictures>

  - id: resources
    level: lean
    match:
      path: *people
      shape:
        - { typeLogoUrl: "*", access: [proxy, direct], orgId: "*" }
        - { login: "*", lastSeenAtAge: "*" }
        - { teams.memberCount: "*", teams.orgId: "*" }
        - { alertId: "*", panelId: "*", timeEnd: "*" }
    drop: [<pictures>, lastSeenAtAge, accessControl, "*.accessControl"]
    dropNull: "**"

  # `uri` and `slug` are the end of `url`, and `folderUrl` is made from `folderUid`.
  - id: search
    level: lean
    match:
      path: /api/search
      shape: { type: [dash-db, dash-folder], uri: db/*, uid: "*" }
    drop: [uri, slug, folderUrl, folderId, orgId, sortMeta]

  # A variable's `options` are the results of its query when the dashboard was saved.
  - id: dashboards
    level: lean
    match:
      path: [/api/dashboards/uid/:uid, /api/dashboards/db/:slug, /api/dashboards/home]
      shape:
        - { dashboard.title: "*", meta.canSave: "*", meta.slug: "*" }
        - { dashboard.title: "*", meta.isStarred: "*", meta.slug: "*" }
    drop:
      - meta: [can*, annotationsPermissions, expires, hasAcl, isFolder, folderUrl]
      - dashboard: [panels.<panel>, rows.panels.<panel>, timepicker, style, graphTooltip, fiscalYearStartMonth, liveNow,
          iteration, __inputs, __requires, __elements, annotations.list.iconColor, "**.$$hashKey",
          templating.list: [options, skipUrlSync, sort, tagValuesQuery, tagsQuery, useTags, current.selected]]
    dropNull: "**"
    dropEmpty: [dashboard.**: [links, mappings, options, fieldConfig, defaults, timeRegions]]
    # A null is the lowest step of a panel's thresholds.
    except: "**.thresholds.steps"

  - id: alert-rules
    level: lean
    match:
      path: [/api/v1/provisioning/alert-rules, /api/v1/provisioning/alert-rules/:uid,
        /api/v1/provisioning/folder/:uid/rule-groups/:group, /api/ruler/grafana/api/v1/rules/**]
      shape:
        - { ruleGroup: "*", noDataState: "*", execErrState: "*", updated: "*" }
        - { rules.ruleGroup: "*", rules.noDataState: "*", rules.updated: "*" }
    drop: [<alert-query>, orgID, rules: [<alert-query>, orgID], "**.grafana_alert": [<alert-query>, orgId]]
    dropNull: "**"

  # A plug-in lists its pictures, its pages and what it was built with.
  - id: plugins
    level: lean
    match:
      path: /api/plugins
      shape: { info.logos: "*", signature: "*", hasUpdate: "*" }
    drop: [info: [logos, screenshots, links, build, keywords], dependencies.extensions, accessControl]
    dropNull: "**"

  # The labels in double underscores are Grafana's own, for routing.
  - id: alerts
    level: lean
    match:
      path: [/api/prometheus/grafana/api/v1/*, /api/alertmanager/grafana/api/v2/alerts/**]
      shape:
        - { data.groups.rules.health: "*", data.groups.totals: "*" }
        - { labels.__alert_rule_uid__: "*", fingerprint: "*" }
    drop: [data.groups: [evaluationTime, rules: [evaluationTime, totalsFiltered]], "**.labels.__grafana_*__",
      "**.annotations": [__orgId__, __values__]]
