# GitHub's REST API. https://docs.github.com/en/rest
version: 1
name: github
# The rest of ghe.com, where enterprises with data residency are, is the site and git.
hosts: [api.github.com, "api.*.ghe.com"]
# GitHub Enterprise Server, for a later layer that adds its host.
basePaths: [/api/v3]
# The client, and the tools of GitHub's MCP server.
namedBy:
  words: [gh, issue, issues, pulls, pull_request, pull_requests, commit, commits, repo, repos, repository, repositories,
    release, releases, gist, gists, list_branches, list_tags, list_notifications, workflow_run, workflow_runs,
    workflow_jobs, search_code, search_users, get_file_contents]
  paths: /api/v3/**
# Where `Link` sends every page after the first, and where a renamed repository redirects to.
pathAliases:
  /repositories/:id: /repos/:owner/:repo
  /organizations/:id: /orgs/:org
  /organizations/:id/team/:team: /orgs/:org/teams/:team
  /teams/:id: /orgs/:org/teams/:team
  /user/:id: /users/:user
sortFields: { "reactions-*": reactions }
# PyGithub requests these as they stand, and asserts that they are on its base URL. A plain `**.url` would also reach
# into deployment payloads and webhook settings.
links: [url, issue_url, pull_request_url, jobs_url, logs_url, artifacts_url, cancel_url, rerun_url, workflow_runs: [url,
  jobs_url, logs_url, artifacts_url, cancel_url, rerun_url, actor.url, repository.url], items: [url, user.url,
  owner.url, author.url, assignee.url, assignees.url, labels.url, milestone.url, repository.url], commits: [url,
  author.url, committer.url, commit.url, parents.url], commit: [url, tree.url], head: [user.url, repo.url],
  base: [user.url, repo.url], user.url, owner.url, author.url, committer.url, actor.url, creator.url, assignee.url,
  assignees.url, closed_by.url, merged_by.url, requested_reviewers.url, organization.url, repo.url, repository.url,
  head_repository.url, repositories.url, parent.url, source.url, labels.url, milestone.url, issue.url,
  pull_requests.url, parents.url, tree.url, object.url, base_commit.url, merge_base_commit.url, assets.url,
  workflows.url, jobs.url, artifacts.url, check_runs.url, check_suites.url, environments.url]

shapes:
  # Links to an object's own sub-collections, most of them templates. Any link not named here survives.
  navigation: [followers_url, following_url, gists_url, starred_url, subscriptions_url, organizations_url, repos_url,
    events_url, received_events_url, members_url, public_members_url, forks_url, keys_url, collaborators_url, teams_url,
    hooks_url, issue_events_url, assignees_url, branches_url, tags_url, blobs_url, git_tags_url, git_refs_url,
    trees_url, languages_url, stargazers_url, contributors_url, subscribers_url, subscription_url, git_commits_url,
    issue_comment_url, review_comment_url, compare_url, merges_url, downloads_url, issues_url, milestones_url,
    notifications_url, labels_url, releases_url, deployments_url, timeline_url, svn_url, avatar_url, reactions.url]
  # In a repository these are templates too. Elsewhere they are real: a changed file's `contents_url`, a migration's
  # `archive_url`, a pull request's `commits_url`.
  templates: [contents_url, archive_url, pulls_url, commits_url, comments_url, statuses_url]
  links: ["**": [<navigation>, repository.<templates>, head_repository.<templates>, template_repository.<templates>,
    repo.<templates>, forkee.<templates>, parent.<templates>, source.<templates>]]
  # GitHub's verdict on a commit's signature stays. The armoured block and the signed copy of the commit go; they are
  # whole at /git/commits/:sha, where they are the resource's own.
  noise: ["**": [gravatar_id, _links, commit.verification.signature, commit.verification.payload]]
  # What users fill in. A gist's files are keyed by their names, and a deployment's payload is any JSON. A token's
  # `permissions.repository` says what it may do, and is no copy of a repository.
  user-content: ["**": [files, custom_properties, metadata, inputs, client_payload, config, tags, mcp_configuration,
    permissions: [repository, organization]], deployment.payload, request, response]
  # In a secret's location, a link is all that says where it was found.
  untouched: [<user-content>, payload, details, "**.first_location_detected"]

  # The rest is for `lean`. A resource's own `url` stays, because SDKs send their next request to it.
  chaff: [<noise>, "**": ["*node_id", user_view_type, temp_clone_token, verification: [signature, payload]],
    items.score]
  api-links: [<links>, "**": [comments_url, commits_url, statuses_url, review_comments_url, repositories_url,
    organization_url, deployment_url, protection_url, contexts_url, annotations_url, badge_url, ping_url, test_url,
    deliveries_url, diff_url, patch_url, object.url, tree.url]]
  # An empty `assignees` or `labels` stays, since "nobody has this" is an answer. So does a null `merged_at`.
  unset: ["**": [assignee, milestone, type, active_lock_reason, state_reason, closed_by, requested_teams, auto_merge,
    stack, performed_via_github_app, pinned_comment, parent_issue_url, issue_field_values, homepage, mirror_url]]
  renderings: [body_html, body_text]

  # What is left of an embedded object. The same keys hold accounts, git identities, teams and apps.
  person: [login, name, email, date, slug]
  member: [<person>, id, type, role_name, permissions]
  team: [id, name, slug, permission]
  repository-ref: [id, name, full_name, private]
  issue-ref: [id, number, title, state, state_reason, draft, merged, html_url, user.login, labels.name,
    pull_request: [html_url, merged_at], repository.full_name, head.ref, base.ref]
  pull-ref: [number, head.ref, base.ref]
  comment-ref: [id, body, html_url, user.login, created_at, state, path, line, diff_hunk, in_reply_to_id]
  log-entry: [sha, author.login, parents.sha, commit: [message, author]]

  # What goes from each kind of resource. `html_url` names the repository or issue that a dropped link led to.
  repository-chaff: [<templates>, git_url, forks, open_issues, watchers, master_branch]
  listed-repository-chaff: [<repository-chaff>, ssh_url, watchers_count, network_count]
  issue-chaff: [<renderings>, repository_url]
  file-chaff: [blob_url, raw_url, contents_url]
  commit-chaff: [commit: [url, verification.verified_at]]
  # `committer` is the account of `commit.committer`, which stays.
  listed-commit-chaff: [<commit-chaff>, committer, commit.tree]
  entry-chaff: [_links, git_url, html_url]
  release-chaff: [<renderings>, assets_url, zipball_url, mentions_count, assets: [uploader, created_at]]
  run-chaff: [jobs_url, logs_url, check_suite_url, artifacts_url, cancel_url, rerun_url, previous_attempt_url,
    workflow_url, repository, head_repository_id]
  check-chaff: [check_runs_url, repository, after]

defaults:
  # What a new repository has.
  repository: { has_issues: true, has_projects: true, has_wiki: true, has_downloads: true, has_pull_requests: true,
    has_pages: false, has_discussions: false, allow_squash_merge: true, allow_merge_commit: true,
    allow_rebase_merge: true, allow_auto_merge: false, allow_update_branch: false, delete_branch_on_merge: false,
    use_squash_pr_title_as_default: false, web_commit_signoff_required: false }
  # A thumbs-down is an answer, so each count stays unless it is nought.
  reactions: { reactions.+1: 0, reactions.-1: 0, reactions.laugh: 0, reactions.hooray: 0, reactions.confused: 0,
    reactions.heart: 0, reactions.rocket: 0, reactions.eyes: 0 }
  issue: [<reactions>, { sub_issues_summary: { total: 0, completed: 0, percent_completed: 0 },
    issue_dependencies_summary: { blocked_by: 0, total_blocked_by: 0, blocking: 0, total_blocking: 0 } }]
  commit: { commit.comment_count: 0 }

rules:
  - id: noise
    match:
      path: /**
      shape: &github
        - { url: &hosted ["https://api.github.com/*", "https://api.*.ghe.com/*"] }
        # Other products have an /api/v3 too, so Enterprise Server's form counts only beside a field of GitHub's.
        - { node_id: "*", url: &api ["https://api.github.com/*", "https://api.*.ghe.com/*", "https://*/api/v3/*"] }
        - { contents_url: *hosted }
        - { pull_request_url: *hosted }
        - { total_count: "*", "*.url": *hosted }
    drop: <noise>
    dropLinks: [<links>, items.git_url]
    # An avatar is noise unless its owner is what was asked for.
    except: [<untouched>, avatar_url]

  - id: repository-noise
    match:
      path: [/repos/:owner/:repo, /repos/:owner/:repo/forks, /repositories, /user/repos, /users/:user/repos,
        /orgs/:org/repos, /orgs/:org/teams/:team/repos, /user/starred, /users/:user/starred, /user/subscriptions,
        /users/:user/subscriptions, /search/repositories, /installation/repositories, /user/**/repositories,
        /orgs/:org/**/repositories]
      shape: &repository
        - { full_name: "*", forks_url: *api }
        - { items.full_name: "*", items.forks_url: *api }
        - { repositories.full_name: "*", repositories.forks_url: *api }
        - { starred_at: "*", repo.forks_url: *api }
    drop: <noise>
    dropLinks: [<links>, "**.<templates>"]
    except: <user-content>

  # Here `files` is a list of changes, not a gist's map.
  - id: commit-noise
    match:
      path: [/repos/:owner/:repo/commits, /repos/:owner/:repo/commits/:ref/**, /repos/:owner/:repo/compare/**,
        /repos/:owner/:repo/pulls/:number/commits, /search/commits]
      shape:
        - { sha: "*", commit.message: "*", commit.url: *api }
        - { url: *api, merge_base_commit: "*" }
    expect: [commit.message, items.commit.message, merge_base_commit]
    drop: <noise>
    dropLinks: [<links>, "**.comments_url"]
    except: "**.custom_properties"

  # An event's `payload` is GitHub's own, unlike a deployment's.
  - id: event-noise
    match:
      path:
        &events [
          /events,
          /repos/:owner/:repo/events,
          /networks/:owner/:repo/events,
          /orgs/:org/events,
          /users/:user/events/**,
          /users/:user/received_events/**,
        ]
      shape: &event { type: "*Event", actor.url: *api, repo.url: *api }
    drop: <noise>
    dropLinks: <links>
    except: <user-content>

  # These have no `html_url`: their web link is in `_links`.
  - id: web-link-noise
    match:
      path: [/repos/:owner/:repo/branches/:branch/**, /repos/:owner/:repo/rulesets/**, /orgs/:org/rulesets/**,
        /repos/:owner/:repo/actions/policies/**, /orgs/:org/actions/policies/**]
    expect: &web-link [_links.html, policies._links.html]
    drop: <noise>
    dropLinks: <links>
    except: *web-link

  # These paths answer with a description of a file or, if `Accept` says so, with the file itself.
  - id: contents-noise
    match:
      path: &contents [/repos/:owner/:repo/contents/**, /repos/:owner/:repo/readme/**, /repos/:owner/:repo/license]
    expect: [download_url, _links.git]
    drop: [_links, entries._links]
  - id: raw-file
    match: { path: *contents }
    raw: true

  # Maps of data, lists of links, and documents in formats that are not GitHub's.
  - id: verbatim
    match:
      path: [/, /emojis, /feeds, /meta, /rate_limit, /graphql, /repos/:owner/:repo/languages,
        /repos/:owner/:repo/dependency-graph/sbom/**, /repos/:owner/:repo/attestations/**, /orgs/:org/attestations/**,
        /users/:user/attestations/**, /repos/:owner/:repo/code-scanning/analyses/:id, /orgs/:org/audit-log,
        /enterprises/:enterprise/audit-log, /orgs/:org/copilot/content_exclusion, /scim/**]

  # A blob or a release asset may be asked for as the file itself.
  - id: raw-download
    match:
      path: [/repos/:owner/:repo/git/blobs/:sha, /repos/:owner/:repo/releases/assets/:id]
    raw: true

  # Any endpoint that has no rule of its own.
  - id: any
    match: { path: /**, shape: *github }
    # The rules below start from these actions, and replace some.
    <<: &lean
      level: lean
      drop: <chaff>
      dropLinks: <api-links>
      dropEmpty: <unset>
      dropDefault: <reactions>
      except: <untouched>
      narrow: &embedded
        "**.user": <person>
        "**.owner": <person>
        "**.author": <person>
        "**.committer": <person>
        "**.creator": <person>
        "**.*actor": <person>
        "**.assigne*": <person>
        "**.*requester": <person>
        "**.requested_reviewer*": <person>
        "**.requested_team*": <team>
        "**.closed_by": <person>
        "**.merged_by": <person>
        "**.enabled_by": <person>
        "**.org": <person>
        "**.repository": full_name
        "**.head_repository": full_name
        "**.app": [id, slug, name]
        "**.performed_via_github_app": slug
        "**.label": name
        "**.labels": name
        "**.milestone": [number, title, state, due_on]
        "**.type": name
        "**.license": spdx_id
        "**.reactions": total_count
        "**.parents": sha
        "**.text_matches": [property, fragment]
        "**.pinned_comment": <comment-ref>
    # Embedded objects keep their ids here, since some have nothing else.
    narrow: &anywhere
      <<: *embedded
      # Only a runner's custom labels can be removed.
      "**.labels": [name, type]
      "**.user": <member>
      "**.users": <member>
      "**.owner": <member>
      "**.creator": <member>
      "**.*actor": <member>
      "**.reviewer": <member>
      "**.invite*": <member>
      "**.dismissed_by": <person>
      "**.resolved_by": <person>
      "**.publisher": <person>
      "**.uploader": <person>
      "**.organization": [login, id, name, description]
      "**.teams": <team>
      "**.repository": <repository-ref>
      "**.repo": <repository-ref>

  # `Accept` can add HTML and text forms of `body`, or put them in its place. So the rules that drop them expect `body`,
  # and step back where a rendering is the only copy.
  - <<: *lean
    id: issues
    match:
      path: [/issues, /user/issues, /orgs/:org/issues, /repos/:owner/:repo/issues, /repos/:owner/:repo/issues/:number,
        /repos/:owner/:repo/issues/:number/sub_issues, /repos/:owner/:repo/issues/:number/parent,
        /repos/:owner/:repo/issues/:number/relates_to, /repos/:owner/:repo/issues/:number/dependencies/*,
        /search/issues]
      shape:
        - { number: "*", title: "*", repository_url: *api }
        - { items.number: "*", items.title: "*", items.repository_url: *api }
    expect: [body, items.body]
    drop: [<chaff>, <issue-chaff>, items.<issue-chaff>]
    dropDefault: [<issue>, items.<issue>]
    dropNull: [labels.description, items.labels.description]
    narrow:
      <<: *embedded
      # This is all that marks an issue as a pull request.
      "**.pull_request": [html_url, merged_at]
      # Triage goes by what a label means.
      "**.labels": [name, description]

  # Most writes to a project go through GraphQL, which takes node ids.
  - <<: *lean
    id: projects
    match: { path: [/orgs/:org/projectsV2/**, /users/:user/projectsV2/**] }
    except: [<untouched>, node_id, content.node_id]
    narrow: *anywhere

  - <<: *lean
    id: repositories
    match:
      path: [/repos/:owner/:repo/forks, /repositories, /user/repos, /users/:user/repos, /orgs/:org/repos,
        /orgs/:org/teams/:team/repos, /user/starred, /users/:user/starred, /user/subscriptions,
        /users/:user/subscriptions, /search/repositories, /installation/repositories, /user/**/repositories,
        /orgs/:org/**/repositories]
      shape: *repository
    expect: [full_name, "*.full_name"]
    drop: [<chaff>, <listed-repository-chaff>, items.<listed-repository-chaff>, repositories.<listed-repository-chaff>,
      repo.<listed-repository-chaff>]
    dropDefault: [<repository>, items.<repository>, repositories.<repository>, repo.<repository>]
    narrow: { <<: *embedded, "**.repository": <repository-ref>, "**.owner": [login, type] }

  # One repository is read for its settings, so their defaults stay too.
  - <<: *lean
    id: repository
    match:
      path: [/repos/:owner/:repo, /orgs/:org/teams/:team/repos/:owner/:repo]
      shape: { full_name: "*", forks_url: *api, network_count: "*" }
    expect: full_name
    drop: [<chaff>, <repository-chaff>, organization]
    narrow:
      owner: [login, type]
      license: [spdx_id, name]
      parent: [full_name, html_url, default_branch]
      source: full_name
      template_repository: full_name

  - <<: *lean
    id: users
    match:
      path: [/user, /user/followers, /user/following, /users, /users/:user, /users/:user/followers,
        /users/:user/following, /orgs/:org/members, /orgs/:org/public_members, /orgs/:org/outside_collaborators,
        /orgs/:org/teams/:team/members, /repos/:owner/:repo/contributors, /repos/:owner/:repo/collaborators,
        /repos/:owner/:repo/assignees, /repos/:owner/:repo/stargazers, /repos/:owner/:repo/subscribers, /search/users]
      shape:
        - { login: "*", followers_url: *api }
        - { items.login: "*", items.followers_url: *api }
        - { starred_at: "*", user.followers_url: *api }
    expect: [login, items.login, user.login]
    narrow: { user: [<member>, url, html_url], items.text_matches: [property, fragment] }

  - <<: *lean
    id: timeline
    match:
      path: [/repos/:owner/:repo/issues/:number/timeline, /repos/:owner/:repo/issues/:number/events,
        /repos/:owner/:repo/issues/events, /repos/:owner/:repo/issues/events/:id]
      # A timeline holds comments and reviews too. The longer shape is tried before theirs.
      shape:
        - { event: "*", node_id: "*", actor: "*", commit_id: "*", url: *api }
        - { event: [commented, reviewed, committed], node_id: "*", html_url: "https://github.com/*" }
    expect: event
    # `commit_url` stays: it alone says which repository a commit that mentions the issue is in.
    drop: [<chaff>, url, issue_url, pull_request_url, tree]
    dropEmpty: [<unset>, commit_id, commit_url]
    narrow:
      <<: *embedded
      comments: <comment-ref>
      "**.*issue": <issue-ref>
      blocked_by: <issue-ref>
      blocking: <issue-ref>

  - <<: *lean
    id: comments
    match:
      path: [/repos/:owner/:repo/issues/:number/comments, /repos/:owner/:repo/issues/comments,
        /repos/:owner/:repo/issues/comments/:id, /repos/:owner/:repo/pulls/:number/comments,
        /repos/:owner/:repo/pulls/comments, /repos/:owner/:repo/pulls/comments/:id,
        /repos/:owner/:repo/pulls/:number/reviews/:id/comments, /repos/:owner/:repo/commits/**/comments,
        /repos/:owner/:repo/comments, /repos/:owner/:repo/comments/:id, /gists/:id/comments/**]
      shape:
        - { url: "https://*/repos/*/comments/*", author_association: "*" }
    expect: body
    drop: &comment-chaff [<chaff>, <renderings>, issue_url, pull_request_url]
    dropEmpty: [start_*, original_start_line, minimized, pin, performed_via_github_app]
    narrow: &in-comments
      { user: [login, type], reactions: total_count, pin.pinned_by: login, performed_via_github_app: slug }

  - <<: *lean
    id: reviews
    match:
      path: [/repos/:owner/:repo/pulls/:number/reviews, /repos/:owner/:repo/pulls/:number/reviews/:id]
      shape: { pull_request_url: *api, submitted_at: "*" }
    expect: body
    drop: *comment-chaff
    narrow: *in-comments

  - <<: *lean
    id: pulls
    match:
      path: [/repos/:owner/:repo/pulls, /repos/:owner/:repo/pulls/:number, /repos/:owner/:repo/commits/**/pulls]
      shape: { issue_url: *api, head.sha: "*", base.sha: "*" }
    expect: body
    drop: [<chaff>, <renderings>, issue_url]
    narrow: { <<: *embedded, head: [ref, sha, repo: [full_name, fork]], base: [ref, sha, repo.full_name] }

  - id: pull-files
    level: lean
    match:
      path: /repos/:owner/:repo/pulls/:number/files
      shape: { filename: "*", changes: "*", contents_url: *api }
    expect: filename
    drop: <file-chaff>

  - <<: *lean
    id: commits
    match:
      path: [/repos/:owner/:repo/commits, /repos/:owner/:repo/pulls/:number/commits, /search/commits]
      shape:
        - { sha: "*", commit.message: "*", commit.url: *api }
        - { items.sha: "*", items.commit.message: "*", items.commit.url: *api }
    expect: [commit.message, items.commit.message]
    drop: [<chaff>, <listed-commit-chaff>, items.<listed-commit-chaff>]
    dropDefault: [<commit>, items.<commit>]

  - <<: *lean
    id: commit
    match:
      path: /repos/:owner/:repo/commits/:ref/**
      shape: { sha: "*", commit.message: "*", commit.url: *api, files: "*" }
    expect: commit.message
    # A write to a file takes its `sha`.
    drop: [<chaff>, <commit-chaff>, files.<file-chaff>]
    dropDefault: <commit>
    except: []

  - id: compare
    level: lean
    match:
      path: /repos/:owner/:repo/compare/**
      shape: { url: *api, merge_base_commit: "*", ahead_by: "*" }
    expect: ahead_by
    drop: [permalink_url, diff_url, patch_url, files.<file-chaff>]
    narrow: { commits: <log-entry>, merge_base_commit: <log-entry>, base_commit: sha }

  - <<: *lean
    id: branches
    match:
      path: [/repos/:owner/:repo/branches, /repos/:owner/:repo/branches/:branch/**, /repos/:owner/:repo/tags,
        /repos/:owner/:repo/commits/**/branches-where-head]
      shape: { name: "*", commit.sha: "*", commit.url: *api }
    expect: commit.sha
    drop: [<chaff>, zipball_url]
    # A new commit on the branch starts from its tree.
    narrow: { commit: [<log-entry>, commit.tree.sha] }

  - id: contents
    level: lean
    match:
      path: *contents
      shape: { path: "*", sha: "*", _links.self: *api }
    expect: [download_url, _links.git]
    drop: [<entry-chaff>, entries.<entry-chaff>]
    narrow: { license: [key, spdx_id, name] }

  - id: tree
    level: lean
    match:
      path: /repos/:owner/:repo/git/trees/**
      shape: { truncated: "*", tree.url: *api }
    expect: tree.path
    drop: tree.url

  # `upload_url` stays, because it is on another host.
  - <<: *lean
    id: releases
    match:
      path: [/repos/:owner/:repo/releases, /repos/:owner/:repo/releases/:id, /repos/:owner/:repo/releases/tags/**]
      shape: { tag_name: "*", assets_url: *api }
    expect: body
    drop: [<chaff>, <release-chaff>]
    dropEmpty: [assets: [label, digest]]

  - id: release-assets
    level: lean
    match: { path: /repos/:owner/:repo/releases/:id/assets }
    expect: browser_download_url
    drop: [node_id, uploader]

  - <<: *lean
    id: workflow-runs
    match:
      path: [/repos/:owner/:repo/actions/runs, /repos/:owner/:repo/actions/runs/:id,
        /repos/:owner/:repo/actions/runs/:id/attempts/:number, /repos/:owner/:repo/actions/workflows/:id/runs]
      shape:
        - { run_number: "*", jobs_url: *api }
        - { total_count: "*", workflow_runs.jobs_url: *api }
    expect: [run_number, workflow_runs]
    drop: [<chaff>, <run-chaff>, workflow_runs.<run-chaff>]
    dropEmpty: "**.referenced_workflows"
    narrow: &in-runs { <<: *embedded, "**.head_commit": [message, author.name], "**.pull_requests": <pull-ref> }

  - id: workflow-jobs
    level: lean
    match:
      path: [/repos/:owner/:repo/actions/runs/:id/jobs, /repos/:owner/:repo/actions/runs/:id/attempts/:number/jobs,
        /repos/:owner/:repo/actions/jobs/:id]
      shape:
        - { steps: "*", run_url: *api }
        - { jobs.run_url: *api }
    expect: [run_id, jobs]
    drop: ["**": [node_id, run_url, check_run_url]]

  - <<: *lean
    id: checks
    match:
      path: [/repos/:owner/:repo/commits/**/check-runs, /repos/:owner/:repo/commits/**/check-suites,
        /repos/:owner/:repo/check-runs/:id, /repos/:owner/:repo/check-suites/:id,
        /repos/:owner/:repo/check-suites/:id/check-runs]
      shape:
        - { head_sha: "*", output.annotations_url: *api }
        - { check_runs.url: *api }
        - { check_suites.url: *api }
    expect: [head_sha, check_runs, check_suites]
    drop: [<chaff>, <check-chaff>, check_runs.<check-chaff>, check_suites.<check-chaff>]
    dropEmpty: ["**": [output.*, external_id]]
    narrow: *in-runs

  # A status's `url` is that of the whole list.
  - <<: *lean
    id: statuses
    match:
      path: [/repos/:owner/:repo/commits/**/status, /repos/:owner/:repo/commits/**/statuses,
        /repos/:owner/:repo/statuses/**]
      shape: { statuses: "*", commit_url: *api }
    expect: [statuses, context]
    drop: [<chaff>, url, commit_url, statuses.url]

  - <<: *lean
    id: deployments
    match: { path: /repos/:owner/:repo/deployments/** }
    drop: [<chaff>, repository_url]

  - <<: *lean
    id: search-code
    match:
      path: /search/code
      shape: { items.path: "*", items.git_url: *api }
    expect: items.path
    drop: [items: [url, git_url, html_url, score]]

  - <<: *lean
    id: gists
    match:
      path: [/gists/**, /users/:user/gists]
      shape: { git_pull_url: "*", forks_url: *api }
    expect: [git_pull_url, change_status]
    drop: [<chaff>, git_pull_url, git_push_url, history.url, forks: [url, updated_at]]
    dropEmpty: user

  # `security_vulnerability` is the one of the advisory's `vulnerabilities` that applies, and `identifiers` repeats
  # `ghsa_id` and `cve_id`. A single alert keeps these, and its references.
  - <<: *lean
    id: dependabot-alerts
    match:
      path: [/repos/:owner/:repo/dependabot/alerts, /orgs/:org/dependabot/alerts, /enterprises/:name/dependabot/alerts]
      shape: { security_vulnerability: "*", url: *api }
    drop: [<chaff>, security_advisory: [vulnerabilities, identifiers, references]]
    dropEmpty: [dismiss*, auto_dismissed_at, security_advisory.withdrawn_at]
    narrow: *anywhere

  # A rule's manual comes with each alert that it raised. A single alert keeps it.
  - <<: *lean
    id: code-scanning-alerts
    match: { path: [/repos/:owner/:repo/code-scanning/alerts, /orgs/:org/code-scanning/alerts] }
    drop: [<chaff>, instances_url, rule: [help, full_description]]
    dropDefault: { most_recent_instance.environment: "{}" }
    dropEmpty: [dismiss*, tool.guid]
    narrow: *anywhere

  - <<: *lean
    id: events
    match: { path: *events, shape: *event }
    expect: payload
    drop: [<chaff>, payload: [push_id, distinct_size, commits: [url, author.email]]]
    dropDefault: { public: true, payload.pusher_type: user, payload.commits.distinct: true }
    except: <user-content>
    narrow:
      <<: *embedded
      repo: name
      payload.issue: <issue-ref>
      payload.pull_request: <issue-ref>
      payload.comment: [id, body, html_url, user.login, path, line, in_reply_to_id]
      payload.review: <comment-ref>
      payload.release: [id, tag_name, name, body, draft, prerelease, html_url, author.login, assets.name]
      payload.forkee: [<repository-ref>, html_url]
      payload.member: login

  # The links in `subject` are the only handles on what a notification is about.
  - <<: *lean
    id: notifications
    match:
      path: [/notifications, /notifications/threads/:id, /repos/:owner/:repo/notifications]
      shape: { url: "https://*/notifications/threads/*", subject: "*", subscription_url: *api }
    expect: subject
