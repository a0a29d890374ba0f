# Grafana's HTTP API. https://grafana.com/docs/grafana/latest/developers/http_api/
# No shape fits a dashboard's own JSON, which users keep in files.
version: 1
name: grafana
hosts: ["*.grafana.net", "*.grafana.azure.com"]
openTls: false
namedBy: { paths: /**/api/** }

shapes:
  pictures: [typeLogoUrl, avatarUrl, "*.avatarUrl"]

defaults:
  # What the server gives the query of an alert that has neither.
  alert: { data.model.intervalMs: 1000, data.model.maxDataPoints: 43200 }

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

  # `uri` and `slug` are the end of `url`, and `folderUrl` is made from `folderUid`.
  - id: search
    level: lean
    match:
      path: /api/search
      shape: { type: [dash-db, dash-folder], uri: db/*, uid: "*" }
    drop: [uri, slug, folderUrl]
    dropDefault: { sortMeta: 0 }

  # Saving replaces the whole of `dashboard`, so nothing in it goes.
  - id: dashboards
    level: lean
    match:
      path: [/api/dashboards/uid/:uid, /api/dashboards/db/:slug, /api/dashboards/home]
      shape:
        - { dashboard.title: "*", meta.canSave: "*", meta.slug: "*" }
        - { dashboard.title: "*", meta.isStarred: "*", meta.slug: "*" }
    drop: [meta: [annotationsPermissions, folderUrl]]
    dropDefault: { meta.can*: true, meta.expires: "0001-01-01T00:00:00Z", meta.hasAcl: false, meta.isFolder: false }

  - id: alert-rules
    level: lean
    match:
      path: [/api/v1/provisioning/alert-rules, /api/v1/provisioning/alert-rules/:uid,
        /api/v1/provisioning/folder/:uid/rule-groups/:group, /api/ruler/grafana/api/v1/rules/**]
      shape:
        - { ruleGroup: "*", noDataState: "*", execErrState: "*", updated: "*" }
        - { rules.ruleGroup: "*", rules.noDataState: "*", rules.updated: "*" }
    dropDefault: [<alert>, rules.<alert>, "**.grafana_alert.<alert>"]

  # A plug-in lists its pictures, its pages and what it was built with.
  - id: plugins
    level: lean
    match:
      path: /api/plugins
      shape: { info.logos: "*", signature: "*", hasUpdate: "*" }
    drop: [info: [logos, screenshots, links, build, keywords], dependencies.extensions, accessControl]

  # Labels stay, even Grafana's own: a silence is matched against them.
  - id: alerts
    level: lean
    match:
      path: [/api/prometheus/grafana/api/v1/*, /api/alertmanager/grafana/api/v2/alerts/**]
      shape:
        - { data.groups.rules.health: "*", data.groups.totals: "*" }
        - { labels.__alert_rule_uid__: "*", fingerprint: "*" }
    drop: "**.annotations.__orgId__"
