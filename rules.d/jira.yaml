# Jira Cloud and Data Center: the platform, Software and Service Management APIs.
# https://developer.atlassian.com/cloud/jira/platform/rest/v3/
# https://developer.atlassian.com/cloud/jira/software/rest/
version: 1
name: jira
# Confluence shares these hosts, so every rule is scoped by path. The leading `**` is /ex/jira/:cloud on
# api.atlassian.com, or a Data Center's context path.
hosts: ["*.atlassian.net", "*.jira.com", api.atlassian.com, "*.atlassian-us-gov-mod.net", "*.atlassian-us-gov.net",
  api.atlassian-us-gov-mod.com]
links: [self, nextPage, issues.self, values.self, comments.self, worklogs.self, _links.next]
namedBy:
  words: [atlassian]
  paths: ["/**/rest/api/**", "/**/rest/agile/**", "/**/rest/software/**", "/**/rest/servicedeskapi/**"]
sortFields: { watchers: watches, statusCategoryChangedDate: statuscategorychangedate }

shapes:
  pictures: ["**": [avatarUrls, iconUrl, avatarURI]]
  noise: [expand, issues.expand, values.expand, <pictures>]
  # What `lean` cuts even from the fields that a request names, since a search must name every field that it wants.
  decoration: [<pictures>, "**": [avatarId, statusCategory.colorName]]
  # How a workflow is drawn. `hasScreen` and `isAvailable` say whether a transition can be made, and stay.
  diagram: [transitions: [isGlobal, isInitial, isConditional, isLooped, to.statusCategory.id]]
  # Rich text, entity properties, and what an app noted about a change.
  user-content: ["**": [description, environment, body, properties, extraData]]
  # Here the keys of `fields` hold descriptions of fields, not their values.
  forms: ["**": [editmeta, transitions.fields]]

  # The noise in an issue at `lean`. Sites define their own fields, so no keep list could be complete.
  issue-noise: [fields: [lastViewed, workratio, statuscategorychangedate, statusCategory, progress, aggregateprogress,
    issuerestriction.shouldDisplay, attachment.thumbnail], <profiles>, "**.issuetype.entityId"]
  # Where an embedded user lives. On anything else, such as a calendar or a custom field, a time zone is data.
  whereabouts: [timeZone, locale]
  profiles: ["**": [assignee.<whereabouts>, realAssignee.<whereabouts>, reporter.<whereabouts>, creator.<whereabouts>,
    author.<whereabouts>, updateAuthor.<whereabouts>, lead.<whereabouts>, owner.<whereabouts>]]
  unset: [renderedFields.*, fields: [customfield_*, aggregatetime*, time*, environment, security, resolutiondate,
    components, versions, fixVersions, issuerestriction, issuerestriction.issuerestrictions]]
  flat-pictures: [assignee.avatar_url, reporter.avatar_url, comments.author.avatar_url, changelogs.author.avatar_url,
    attachments: [author.avatar_url, thumbnail_url]]
  user: [accountId, name, key, displayName, emailAddress, active]
  named: [id, name]
  status: [id, name, statusCategory: [key, name]]
  issue-ref: [id, key, fields: [summary, status.<status>, priority.name, issuetype.name]]

defaults:
  # A customer, an app and a deactivated account are each worth knowing of.
  people: { "**.accountType": atlassian, "**.creator.active": true, "**.updateAuthor.active": true }
  settings: { fields.watches.isWatching: false, fields.votes.hasVoted: false }

rules:
  # `self` stays at this level: the Python client tells what kind of object it holds by that link.
  - id: noise
    match:
      path: &everywhere
        [/**/rest/api/2/**, /**/rest/api/3/**, /**/rest/api/latest/**, /**/rest/agile/**, /**/rest/software/**,
          /**/rest/servicedeskapi/**]
      shape:
        - { self: &api ["*/rest/api/2/*", "*/rest/api/3/*", "*/rest/api/latest/*", "*/rest/agile/*"], key: "*" }
        - &issues { issues.self: *api, issues.key: "*" }
        - &comments { comments.self: *api, comments.body: "*" }
    drop: <noise>
    # A picture is noise unless its owner is what was asked for.
    except: [<user-content>, avatarUrls, iconUrl]

  - id: raw-content
    match:
      path: [/**/rest/api/*/attachment/content/**, /**/rest/api/*/**/properties/*, /**/rest/agile/*/**/properties/*,
        /**/rest/servicedeskapi/**/attachment/*, /**/rest/servicedeskapi/**/property/*]
    raw: true

  # Projects, users, boards, sprints, filters, statuses and the rest. Each has an id or a key to ask for it by.
  - id: resources
    level: lean
    match: { path: *everywhere, shape: [{ self: *api }, { values.self: *api }] }
    drop: [<noise>, <profiles>, "**": [entityId, searchUrl, untranslatedName]]
    dropAlways: [<decoration>, "**.self"]
    # A workflow is known by its `entityId`.
    except: [<user-content>, "**.id.entityId"]

  # `clauseNames` stays: it is what JQL calls the field.
  - id: fields
    level: lean
    match: { path: /**/rest/api/*/field, shape: { clauseNames: "*", navigable: "*" } }
    expect: clauseNames
    drop: [untranslatedName, schema: [system, customId]]
    dropDefault: { navigable: true, orderable: true }

  - id: issue
    level: lean
    match:
      path: [/**/rest/api/*/issue/:key, /**/rest/agile/*/issue/:key]
      shape: { self: *api, key: "*", fields: "*" }
    expect: fields
    drop: [<noise>, <issue-noise>]
    dropAlways: [<decoration>, <diagram>, "*.**.self"]
    dropDefault: [<people>, <settings>]
    dropEmpty: <unset>
    except: [<user-content>, <forms>]
    narrow: &embedded
      "**.fields.status": <status>
      "**.fields.priority": <named>
      "**.fields.resolution": <named>
      "**.fields.issuetype": [<named>, subtask]
      "**.fields.project": [<named>, key]
      "**.fields.components": <named>
      "**.fields.parent": <issue-ref>
      "**.fields.subtasks": <issue-ref>
      "**.inwardIssue": <issue-ref>
      "**.outwardIssue": <issue-ref>
      "**.updateAuthor": [accountId, name, displayName]
      "**.fields.creator": [accountId, name, displayName]

  - id: issues
    level: lean
    match:
      path: [/**/rest/agile/*/**/issue, /**/rest/agile/*/board/:id/backlog, /**/rest/software/*/**/issue,
        /**/rest/software/*/board/:id/backlog]
      shape: *issues
    <<: &issue-list
      expect: issues
      drop: [<noise>, issues.<issue-noise>]
      dropAlways: [<decoration>, issues.<diagram>, "issues.*.**.self"]
      dropDefault: [<people>, issues.<settings>]
      dropEmpty: issues.<unset>
      except: [<user-content>, <forms>]
      narrow: *embedded

  - id: search
    level: lean
    match:
      method: [GET, POST]
      path: [/**/rest/api/*/search, /**/rest/api/*/search/jql, /**/rest/api/*/issue/bulkfetch]
    <<: *issue-list

  # Comments, work logs and the change log.
  - id: activity
    level: lean
    match:
      path: [/**/rest/api/*/issue/:key/comment, /**/rest/api/*/issue/:key/comment/:id,
        /**/rest/api/*/issue/:key/worklog, /**/rest/api/*/issue/:key/worklog/:id, /**/rest/api/*/issue/:key/changelog]
      shape: *comments
    expect: [comments, worklogs, values, author]
    drop: [<noise>, "*.self"]
    dropDefault: [<people>]
    except: [<user-content>, "**.comment"]
    narrow:
      "**.author": <user>
      "**.updateAuthor": [accountId, name, displayName]

  - id: transitions
    level: lean
    match: { path: /**/rest/api/*/issue/:key/transitions, shape: { transitions.to.self: *api } }
    expect: transitions
    drop: <noise>
    narrow: { transitions.to: <status> }

  # Atlassian's own MCP server passes the API's answers on, but may put a search's issues one step further down.
  - id: server-search
    level: lean
    match:
      tool: ["*searchJiraIssuesUsingJql", "*getJiraIssue"]
      shape: { issues.nodes.self: *api, issues.nodes.key: "*" }
    extends: jira/issues
    drop: [issues.nodes: [expand, <issue-noise>]]
    dropDefault: issues.nodes.<settings>
    dropEmpty: issues.nodes.<unset>

  # https://github.com/sooperset/mcp-atlassian has flat issues of its own, with a picture for each person.
  - id: flat-issues
    level: lean
    match:
      tool: ["*jira_search", "*jira_get_issue", "*jira_get_*_issues", "*jira_create_issue", "*jira_update_issue",
        "*jira_transition_issue"]
      shape: [{ id: "*", key: "*" }, { start_at: "*", issues.key: "*" }, { message: "*", issue.key: "*" }]
    expect: [<flat-pictures>, "issue*.<flat-pictures>"]
    dropAlways: [<flat-pictures>, "issue*.<flat-pictures>"]
