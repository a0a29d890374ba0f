# Bitbucket Cloud, and Bitbucket Data Center. https://developer.atlassian.com/cloud/bitbucket/rest/
# and https://developer.atlassian.com/server/bitbucket/rest/
version: 1
name: bitbucket
hosts: [api.bitbucket.org]
openTls: false
namedBy: { paths: "/**/rest/api/**" }
links: [next, previous]

shapes:
  # `html` is the web link, and `clone` the addresses for git. `self` is the only handle on a download.
  navigation: [avatar, activity, approve, attachments, branches, code, comments, commits, decline, diffstat, downloads,
    forks, history, hooks, issues, members, merge, meta, owners, projects, pullrequests, repositories, request-changes,
    snippets, source, statuses, steps, tags, vote, watch, watchers]
  # Text comes as `raw`, with `html` beside it.
  renderings: [rendered.*.html, summary.html, content.html]
  # Writes name people by `uuid`, and mentions by `account_id`. A commit's author is `raw`, with `user` where Bitbucket
  # knows the address.
  person: [display_name, nickname, username, slug, uuid, account_id, raw, user: [display_name, nickname, username]]
  tip: [branch: [name, "*merge_strateg*"], commit.hash, repository.full_name]
  commit-ref: [hash, date, message, author.raw, author.user.display_name]
  step: [setup_commands, teardown_commands, state: [type, "*.type"]]
  server-person: [name, slug, displayName, emailAddress]
  server-tip: [id, displayId, latestCommit, repository: [slug, project.key]]

rules:
  - id: noise
    match:
      path: /2.0/**
      shape: &cloud
        - { links.self.href: &api ["https://api.bitbucket.org/2.0/*", "https://bitbucket.org/!api/2.0/*"] }
        - { values.links.self.href: *api }
        - { pagelen: "*", values.type: "*", values.uuid: "*" }
    drop: ["**": [links.<navigation>, <renderings>]]

  # This path answers with a directory's entries or a file's description, or else with the file itself.
  - id: source
    level: lean
    match: { path: &source /2.0/repositories/:workspace/:repo/src/** }
    expect: [values.commit.links.self, commit.links.self]
    drop: [links, values.links]
    dropEmpty: [values: [attributes, mimetype]]
    narrow: { "**.commit": hash }
  - id: raw-file
    match:
      path: [*source, /2.0/repositories/:workspace/:repo/downloads/:file/**, /2.0/**/attachments/:file/**,
        /2.0/snippets/**/files/**, /2.0/**/properties/**]
    raw: true

  # Files that users uploaded are fetched by their `self` link. In a search, nothing else names a file's repository.
  - id: files
    level: lean
    match: { path: [/2.0/repositories/:workspace/:repo/downloads, /2.0/**/attachments, /2.0/snippets/**,
      /2.0/*/:workspace/search/code] }
    drop: "**.links.<navigation>"
    narrow: { "**.user": <person>, "**.owner": <person>, "**.creator": <person> }

  - &cloud-rule
    id: any
    level: lean
    match: { path: /2.0/**, shape: *cloud }
    # `rendered` and `summary` repeat a title, a description or a message.
    drop: ["**": [rendered, summary: [type, html], content: [type, html], state: [type, "*.type"]]]
    dropDefault: { content.markup: markdown, values.content.markup: markdown }
    dropEmpty: ["**": [links, closed_by, merge_commit, reason, edited_on, milestone, component, version, website]]
    # Users choose the keys of a report's data, and an issue's `changes` names fields with their old and new values.
    except: ["**": [variables, data, changes]]
    narrow:
      "**.links": [html, clone]
      "**.author": <person>
      "**.committer": <person>
      "**.tagger": <person>
      "**.user": <person>
      "**.owner": <person>
      "**.creator": <person>
      "**.reporter": <person>
      "**.assignee": <person>
      "**.reviewers": <person>
      "**.closed_by": <person>
      "**.source": <tip>
      "**.destination": <tip>
      "**.*commit": <commit-ref>
      "**.parents": hash
      "**.parent": [id, full_name]
      "**.repository": [full_name, uuid]
      "**.project": [key, name]
      "**.workspace": [slug, name, uuid]
      "**.mainbranch": name
      "**.pullrequest": [id, title]
      "**.pull_request": [id, title]
      "**.issue": [id, title]

  # Here the text of `summary` stands beside it, and a commit's repository is the one that was asked about.
  - <<: *cloud-rule
    id: changes
    match:
      path: [/2.0/repositories/:workspace/:repo/pullrequests, /2.0/repositories/:workspace/:repo/pullrequests/:id,
        /2.0/repositories/:workspace/:repo/pullrequests/:id/commits, /2.0/repositories/:workspace/:repo/commits/**,
        /2.0/repositories/:workspace/:repo/commit/:hash, /2.0/repositories/:workspace/:repo/refs/**,
        /2.0/**/pullrequests/:user]
      shape:
        - { type: [pullrequest, commit], links.self.href: *api }
        - { values.type: [pullrequest, commit, branch], values.links.self.href: *api }
    expect: ["**": [description, message]]
    drop: ["**": [rendered, summary], repository, values.repository, "**.target": [repository, links, type]]

  # Bitbucket adds the same commands before and after every step's own.
  - <<: *cloud-rule
    id: steps
    match: { path: [/2.0/**/pipelines/:id/steps, /2.0/**/pipelines/:id/steps/:step] }
    drop: [<step>, values.<step>]

  # Data Center has its web link in `links.self`, and a pull request's `version` is what a write must send back.
  - id: data-center
    level: lean
    match:
      shape:
        - { isLastPage: "*", values.displayId: "*" }
        - { isLastPage: "*", values.fromRef: "*" }
        - { isLastPage: "*", values.scmId: "*" }
        - { isLastPage: "*", values.contentId: "*", values.nodeType: "*" }
        - { isLastPage: "*", values.action: "*", values.user.slug: "*" }
        - { fromRef.latestCommit: "*", toRef.latestCommit: "*" }
        - { scmId: "*", slug: "*", project.key: "*" }
        - { displayId: "*", authorTimestamp: "*", author.name: "*" }
    drop: ["**": [hierarchyId, permittedOperations, avatarUrl, path: [components, parent, name, extension],
      srcPath: [components, parent, name, extension]]]
    dropDefault: { statusMessage: Available, values.statusMessage: Available }
    except: "**.properties"
    narrow:
      "**.user": <server-person>
      "**.author": [<server-person>, user]
      "**.committer": <server-person>
      "**.fromRef": <server-tip>
      "**.toRef": <server-tip>
      "**.parents": id
      values.*.commits: [id, message]
      "**.project": [key, name]
