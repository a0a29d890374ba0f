# Sentry's web API.
# https://docs.sentry.io/api/
version: 1
name: sentry
# Not "*.sentry.io", which would take in the hosts that SDKs send events to.
hosts: [sentry.io, us.sentry.io, de.sentry.io]
namedBy: { paths: /api/0/** }
# Discover names its columns with `field`.
fieldParams: [field]

shapes:
  noise: ["**": [avatar, avatarUrl]]
  # What the monitored program sent.
  user-content: ["**": [entries, contexts, context, extra, metadata, tags, data, packages, options, config,
    configData, headers, flags, additional_attributes], user]
  user-ref: [id, type, name, username, email]
  release-ref: [version, shortVersion, dateCreated, dateReleased, lastCommit.id, lastDeploy.environment]
  # What Sentry's own screens show to the user who asked.
  personal: [seenBy, hasSeen, subscriptionDetails, pluginActions, pluginContexts]
  # `rawStacktrace` is the same stack before source maps or symbols were applied.
  # `_meta` stays, since it says what was scrubbed or shortened.
  event: [groupingConfig, sdkUpdates, tags.query, entries.data.values.rawStacktrace]
  event-unset: [_meta.*, crashFile, dist, userReport, occurrence, resolvedWith, entries.data: [frames.*, values.*,
    values.stacktrace.frames.*]]

rules:
  - id: noise
    match: { path: /api/0/** }
    drop: <noise>
    except: [<user-content>, avatar, avatarUrl]

  # Uploaded files, and events and recordings exactly as they were sent.
  - id: raw-content
    match:
      path: [/api/0/**/files/*, /api/0/**/attachments/*, /api/0/**/events/:id/json, /api/0/**/recording-segments/**]
    raw: true

  # Organizations, teams, members, releases and the rest. The role lists describe every role that Sentry has.
  - id: resources
    level: lean
    match: { path: /api/0/** }
    drop: [<noise>, "*RoleList", onboardingTasks, experiments, versionInfo,
      "**.project*": [features, access, "has*", firstTransactionEvent], teams.access]
    # Blanks stay: an alert rule or a dashboard is saved whole, and a query's `conditions` is required even if it is "".
    except: [<user-content>, "**.hasAccess"]
    narrow:
      authors: <user-ref>
      "**.author": <user-ref>
      createdBy: <user-ref>
      organization: [id, slug, name]

  # Feature flags, and the switches for Sentry's own onboarding screens. Settings and the caller's scopes stay.
  - id: settings
    level: lean
    match: { path: [/api/0/organizations, /api/0/organizations/:org, /api/0/projects/:org/:project] }
    extends: sentry/resources
    expect: slug
    drop: [features, hasInsights*, firstTransactionEvent]

  # `stats` is the sparkline; `count` and `userCount` are the totals.
  - id: issues
    level: lean
    match:
      path: &issues [/api/0/projects/:org/:project/issues, /api/0/organizations/:org/issues,
        /api/0/organizations/:org/issues/:id, /api/0/issues/:id, /api/0/groups/:id]
      shape: { shortId: "*", culprit: "*", firstSeen: "*", permalink: "*" }
    drop: [<noise>, <personal>, stats, lifetime.stats, filtered.stats]
    <<: &issue
      expect: shortId
      dropEmpty: [shareId, logger, annotations, statusDetails, pluginIssues, priorityLockedAt, "seer*"]
      dropDefault: { isBookmarked: false, isSubscribed: false }
      except: <user-content>
      narrow:
        assignedTo: <user-ref>
        participants: <user-ref>
        activity.user: <user-ref>
        statusDetails.actor: <user-ref>
        firstRelease: <release-ref>
        lastRelease: <release-ref>

  # These requests ask for the sparkline: a project's list by one parameter, and an organization's by another.
  - id: project-issues-with-stats
    level: lean
    match: { path: /api/0/projects/:org/:project/issues, query: { statsPeriod: "*" } }
    drop: [<noise>, <personal>]
    <<: *issue

  - id: issues-with-stats
    level: lean
    match: { path: *issues, query: { groupStatsPeriod: "*" } }
    drop: [<noise>, <personal>]
    <<: *issue

  # Stack frames, their variables and breadcrumbs all stay. Only the attributes that a frame does not have go.
  - id: events
    level: lean
    match:
      path: [/api/0/**/issues/:id/events, /api/0/**/issues/:id/events/:event, /api/0/projects/:org/:project/events,
        /api/0/projects/:org/:project/events/:event]
      shape: { eventID: "*", groupID: "*", projectID: "*" }
    expect: eventID
    drop: <event>
    dropEmpty: <event-unset>
    narrow:
      release: <release-ref>

  - id: projects
    level: lean
    match: { path: [/api/0/projects, /api/0/organizations/:org/projects, /api/0/teams/:org/:team/projects] }
    expect: slug
    # Feature flags, and the switches for Sentry's own onboarding screens.
    drop: [<noise>, features, access, color, has*]
    except: [<user-content>, hasAccess]
    narrow:
      organization: [id, slug, name]
