# https://docs.github.com/en/rest
version: 1
name: github
hosts: [api.github.com]
# GitHub Enterprise Server, for a later layer that adds its host.
basePaths: [/api/v3]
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
    issue_comment_url, review_comment_url, contents_url, compare_url, merges_url, archive_url, downloads_url,
    issues_url, pulls_url, milestones_url, notifications_url, labels_url, releases_url, deployments_url, timeline_url,
    svn_url, avatar_url, reactions.url]
  # GitHub's verdict on a commit's signature stays. The armoured block and the signed copy of the commit go; they are
  # whole at /git/commits/:sha, where they are the resource's own.
  noise: ["**": [gravatar_id, _links, commit.verification.signature, commit.verification.payload]]
  # What users fill in. A gist's files are keyed by their names, and a deployment's payload is any JSON.
  user-content: ["**": [files, custom_properties, metadata, inputs, client_payload, config], deployment.payload,
    request.payload, response.payload]

  # Embedded copies at `safe`. The same keys hold git identities (name, email, date), teams and apps (slug), and a
  # collaborator's role.
  user-ref: [login, id, type, url, name, email, date, username, slug, role_name, permissions]
  repository-ref: [id, name, full_name, private, fork, archived, url, html_url, owner: [login, type]]
  clonable-ref: [<repository-ref>, default_branch, clone_url, ssh_url]
  app-ref: [id, slug, name, html_url]

  # At `lean`. `Accept` can add HTML and text forms of `body`, or put them in its place. So the rules that keep only
  # `body` also expect it, and step back where a rendering is the only copy.
  person: [login, name, email, date, slug]
  account: [login, id, type, url, html_url, name, company, blog, location, email, bio, description, hireable,
    twitter_username, site_admin, public_repos, public_gists, followers, following, total_private_repos,
    owned_private_repos, two_factor_authentication, plan, contributions, role*, permissions, suspended_at, created_at,
    updated_at, text_matches.<match>]
  match: [property, fragment]
  repository: [id, name, full_name, description, url, html_url, homepage, language, topics, private, visibility, fork,
    archived, is_template, default_branch, license.spdx_id, stargazers_count, forks_count, open_issues_count,
    created_at, updated_at, pushed_at, role_name, custom_properties, text_matches.<match>]
  milestone: [number, title, state, due_on]
  topic: [id, number, title, body, state, draft, locked, active_lock_reason, url, html_url, user.login,
    author_association, labels.name, assignee.login, assignees.login, milestone.<milestone>, comments, created_at,
    updated_at, closed_at]
  # `pull_request` is all that marks an issue as a pull request.
  issue: [<topic>, state_reason, type.name, closed_by.login, pull_request: [html_url, merged_at], reactions.total_count,
    repository.full_name, parent_issue_url, issue_field_values, text_matches.<match>]
  relations: [sub_issues_summary: [total, completed], issue_dependencies_summary: [blocked_by, blocking]]
  # An empty `assignees` or `labels` stays, since "nobody has this" is an answer.
  unset: [assignee, milestone, type, active_lock_reason, state_reason, closed_by, requested_teams, auto_merge]
  branch-tip: [ref, sha, repo.full_name]
  pull: [<topic>, head.<branch-tip>, base.<branch-tip>, requested_reviewers.login, requested_teams: [name, slug],
    merged, merged_at, merged_by.login, merge_commit_sha, mergeable, mergeable_state, rebaseable,
    auto_merge: [merge_method, enabled_by.login], maintainer_can_modify, review_comments, commits, additions, deletions,
    changed_files]
  # Issue, commit and review comments, and reviews.
  comment: [id, body, url, html_url, user: [login, type], author_association, created_at, updated_at, submitted_at,
    state, reactions.total_count, path, diff_hunk, commit_id, line, start_line, original_line, original_start_line,
    side, start_side, position, original_position, subject_type, in_reply_to_id, pull_request_review_id, minimized]
  file: [filename, previous_filename, status, additions, deletions, changes, patch]
  log-entry: [sha, author.login, commit: [message, author]]
  commit: [<log-entry>, url, html_url, commit.committer: [name, date], repository.full_name]
  asset: [id, name, label, state, content_type, size, digest, download_count, url, browser_download_url, created_at,
    updated_at]
  release: [id, tag_name, target_commitish, name, body, draft, prerelease, immutable, url, html_url, author.login,
    published_at, discussion_url, assets.<asset>]
  pull-ref: [number, head.ref, base.ref]
  run: [id, name, display_title, path, workflow_id, run_number, run_attempt, event, status, conclusion, head_branch,
    head_sha, head_commit: [message, author.name], url, html_url, actor.login, triggering_actor.login,
    pull_requests.<pull-ref>, head_repository.full_name, created_at, updated_at, run_started_at]
  job: [id, run_id, run_attempt, name, workflow_name, status, conclusion, head_branch, head_sha, url, html_url, labels,
    runner_name, runner_group_name, created_at, started_at, completed_at, steps]
  check: [id, name, status, conclusion, head_branch, head_sha, url, html_url, details_url, app: [id, slug, name],
    output: [title, summary, text, annotations_count], check_suite.id, latest_check_runs_count,
    pull_requests.<pull-ref>, created_at, updated_at, started_at, completed_at]
  status: [id, state, context, description, target_url, creator.login, created_at, updated_at]
  entry: [type, name, path, sha, size, encoding, content, target, submodule_git_url, url, download_url]
  page: [total_count, incomplete_results, search_type, lexical_fallback_reason, repository_selection]

rules:
  - id: noise
    match:
      path: /**
      shape:
        - { url: &api "https://api.github.com/*" }
        - { contents_url: *api }
        - { pull_request_url: *api }
        - { total_count: "*", "*.url": *api }
    drop: <noise>
    dropLinks: ["**.<navigation>", items.git_url]
    # An avatar is noise unless its owner is what was asked for.
    except: [<user-content>, payload, avatar_url]
    narrow: &embedded
      "**.user": <user-ref>
      "**.owner": <user-ref>
      "**.author": <user-ref>
      "**.committer": <user-ref>
      "**.creator": <user-ref>
      "**.uploader": <user-ref>
      "**.actor": <user-ref>
      "**.triggering_actor": <user-ref>
      "**.assignee": <user-ref>
      "**.assignees": <user-ref>
      "**.requested_reviewers": <user-ref>
      "**.closed_by": <user-ref>
      "**.merged_by": <user-ref>
      "**.repository": <repository-ref>
      "**.head_repository": <repository-ref>
      "**.head.repo": <clonable-ref>
      "**.base.repo": <clonable-ref>
      "**.app": <app-ref>
      "**.performed_via_github_app": <app-ref>
      "**.parents": [sha, url]

  # Scripts follow a pull request's `commits_url`, but a repository's is a template. And only here are `parent` and
  # `source` copies of a repository.
  - id: repository-noise
    match:
      path: [/repos/:owner/:repo, /repos/:owner/:repo/forks, /repositories, /repositories/:id, /user/repos,
        /users/:user/repos, /orgs/:org/repos, /orgs/:org/teams/:team/repos, /teams/:id/repos, /user/starred,
        /users/:user/starred, /user/subscriptions, /users/:user/subscriptions, /search/repositories,
        /installation/repositories, /user/installations/:id/repositories]
      shape: &repository
        - { full_name: "*", forks_url: *api }
        - { items.full_name: "*", items.forks_url: *api }
    drop: <noise>
    dropLinks: ["**": [<navigation>, commits_url, comments_url, statuses_url]]
    except: <user-content>
    narrow:
      "**.owner": <user-ref>
      organization: <user-ref>
      parent: &upstream [<clonable-ref>, description, stargazers_count, forks_count, pushed_at]
      source: *upstream
      template_repository: *upstream

  # Here `files` is a list of changes, not a gist's map.
  - id: commit-noise
    match:
      path: [/repos/:owner/:repo/commits, /repos/:owner/:repo/commits/:ref, /repos/:owner/:repo/compare/**,
        /repos/:owner/:repo/pulls/:number/commits, /search/commits]
      shape:
        - { sha: "*", commit.message: "*", commit.url: *api }
        - { url: *api, merge_base_commit: "*" }
    drop: <noise>
    dropLinks: ["**": [<navigation>, comments_url]]
    narrow: *embedded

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
    dropLinks: "**.<navigation>"
    except: <user-content>
    narrow: *embedded

  # These paths answer with a description of a file or, if `Accept` says so, with the file itself.
  - id: contents-noise
    match:
      path: &contents [/repos/:owner/:repo/contents/**, /repos/:owner/:repo/readme/**, /repos/:owner/:repo/license]
    expect: download_url
    drop: [_links, entries._links]
  - id: raw-file
    match: { path: *contents }
    raw: true

  # Maps of data, lists of links, and documents in formats that are not GitHub's.
  - id: verbatim
    match:
      path: [/, /emojis, /feeds, /meta, /rate_limit, /repos/:owner/:repo/languages,
        /repos/:owner/:repo/dependency-graph/sbom, /repos/:owner/:repo/attestations/**, /orgs/:org/attestations/**,
        /users/:user/attestations/**, /repos/:owner/:repo/code-scanning/analyses/:id, /orgs/:org/audit-log,
        /enterprises/:enterprise/audit-log, /scim/**]

  # A blob or a release asset may be asked for as the file itself.
  - id: raw-download
    match:
      path: [/repos/:owner/:repo/git/blobs/:sha, /repos/:owner/:repo/releases/assets/:id]
    raw: true

  - id: repositories
    level: lean
    match:
      path: [/repos/:owner/:repo/forks, /repositories, /user/repos, /users/:user/repos, /orgs/:org/repos,
        /orgs/:org/teams/:team/repos, /teams/:id/repos, /user/starred, /users/:user/starred, /user/subscriptions,
        /users/:user/subscriptions, /search/repositories, /installation/repositories,
        /user/installations/:id/repositories]
      shape: *repository
    expect: [full_name, "*.full_name"]
    keep: [<page>, <repository>, items.<repository>, repositories.<repository>, starred_at, repo.<repository>]
    dropEmpty: [homepage, items.homepage]

  # One repository is also read for its settings.
  - id: repository
    level: lean
    match:
      path: [/repos/:owner/:repo, /repositories/:id]
      shape: { full_name: "*", forks_url: *api, network_count: "*" }
    expect: full_name
    keep: [<repository>, owner: [login, type], license.name, clone_url, ssh_url, mirror_url, size, disabled,
      subscribers_count, watchers_count, permissions, has_*, allow_*, "*merge*", web_commit_signoff_required,
      security_and_analysis, parent: [full_name, html_url, default_branch], source.full_name,
      template_repository.full_name]

  - id: users
    level: lean
    match:
      path: [/user, /user/followers, /user/following, /users, /users/:user, /users/:user/followers,
        /users/:user/following, /orgs/:org/members, /orgs/:org/public_members, /orgs/:org/outside_collaborators,
        /orgs/:org/teams/:team/members, /repos/:owner/:repo/contributors, /repos/:owner/:repo/collaborators,
        /repos/:owner/:repo/assignees, /repos/:owner/:repo/stargazers, /repos/:owner/:repo/subscribers, /search/users]
      shape:
        - { login: "*", followers_url: *api }
        - { items.login: "*", items.followers_url: *api }
    expect: [login, items.login, user.login]
    keep: [<page>, <account>, items.<account>, starred_at, user.<account>]

  - id: issues
    level: lean
    match:
      path: [/issues, /user/issues, /orgs/:org/issues, /repos/:owner/:repo/issues, /repos/:owner/:repo/issues/:number,
        /repos/:owner/:repo/issues/:number/sub_issues, /repos/:owner/:repo/issues/:number/parent,
        /repos/:owner/:repo/issues/:number/dependencies/*, /search/issues]
      shape:
        - { number: "*", title: "*", repository_url: *api }
        - { items.number: "*", items.title: "*", items.repository_url: *api }
    expect: [body, items.body]
    keep: [<page>, <issue>, <relations>, items.<issue>]
    dropEmpty: [<unset>, items.<unset>]

  # Each kind of entry has fields of its own, so this names what goes and not what stays.
  - id: timeline
    level: lean
    match:
      path: [/repos/:owner/:repo/issues/:number/timeline, /repos/:owner/:repo/issues/:number/events,
        /repos/:owner/:repo/issues/events, /repos/:owner/:repo/issues/events/:id]
      # A timeline holds comments and reviews too. The longer shape is tried before theirs.
      shape:
        - { event: "*", node_id: "*", actor: "*", commit_id: "*", url: *api }
        - { event: [commented, reviewed, committed], node_id: "*", html_url: "https://github.com/*" }
    expect: event
    drop: [<noise>, "**.node_id", issue_url, pull_request_url, commit_url, tree, verification: [signature, payload]]
    dropLinks: "**.<navigation>"
    narrow:
      actor: <person>
      user: <person>
      assignee: <person>
      assigner: <person>
      review_requester: <person>
      requested_reviewer: <person>
      requested_team: <person>
      performed_via_github_app: slug
      parents: sha
      reactions: total_count
      comments: <comment>
      issue: <issue>
      source.issue: <issue>

  - id: comments
    level: lean
    match:
      path: [/repos/:owner/:repo/issues/:number/comments, /repos/:owner/:repo/issues/comments,
        /repos/:owner/:repo/issues/comments/:id, /repos/:owner/:repo/pulls/:number/comments,
        /repos/:owner/:repo/pulls/comments, /repos/:owner/:repo/pulls/comments/:id,
        /repos/:owner/:repo/pulls/:number/reviews/:id/comments, /repos/:owner/:repo/commits/:ref/comments,
        /repos/:owner/:repo/comments, /repos/:owner/:repo/comments/:id, /gists/:id/comments]
      shape:
        - { url: "https://api.github.com/repos/*/comments/*", author_association: "*" }
    expect: body
    keep: <comment>
    dropEmpty: [start_*, original_start_line, minimized]

  - id: reviews
    level: lean
    match:
      path: [/repos/:owner/:repo/pulls/:number/reviews, /repos/:owner/:repo/pulls/:number/reviews/:id]
      shape: { pull_request_url: *api, submitted_at: "*" }
    expect: body
    keep: <comment>

  - id: pulls
    level: lean
    match:
      path: [/repos/:owner/:repo/pulls, /repos/:owner/:repo/pulls/:number, /repos/:owner/:repo/commits/:ref/pulls]
      shape: { url: "https://api.github.com/repos/*/pulls/*", head.sha: "*", base.sha: "*" }
    expect: body
    keep: <pull>
    dropEmpty: <unset>

  - id: pull-files
    level: lean
    match:
      path: /repos/:owner/:repo/pulls/:number/files
      shape: { filename: "*", changes: "*", contents_url: *api }
    expect: filename
    keep: [<file>, sha]

  - id: commits
    level: lean
    match:
      path: [/repos/:owner/:repo/commits, /repos/:owner/:repo/pulls/:number/commits, /search/commits]
      shape:
        - { sha: "*", commit.message: "*", commit.url: *api }
        - { items.sha: "*", items.commit.message: "*", items.commit.url: *api }
    expect: [commit.message, items.commit.message]
    keep: [<page>, <commit>, items.<commit>]

  - id: commit
    level: lean
    match:
      path: [/repos/:owner/:repo/commits/:ref, /repos/:owner/:repo/commits/heads/:ref,
        /repos/:owner/:repo/commits/tags/:ref]
      shape: { sha: "*", commit.message: "*", commit.url: *api, files: "*" }
    expect: commit.message
    keep: [<commit>, committer.login, commit: [committer, verification: [verified, reason]], parents.sha, stats,
      files.<file>]

  - id: compare
    level: lean
    match:
      path: /repos/:owner/:repo/compare/**
      shape: { url: *api, merge_base_commit: "*", ahead_by: "*" }
    expect: ahead_by
    keep: [status, ahead_by, behind_by, total_commits, url, html_url, commits.<log-entry>, files.<file>,
      base_commit.sha, merge_base_commit.<log-entry>]

  - id: branches
    level: lean
    match:
      path: [/repos/:owner/:repo/branches, /repos/:owner/:repo/branches/:branch, /repos/:owner/:repo/tags]
    expect: commit.sha
    keep: [name, protected, protection, tarball_url, zipball_url, commit.<log-entry>]

  - id: contents
    level: lean
    match:
      path: *contents
      shape: { path: "*", sha: "*", _links.self: *api }
    expect: download_url
    keep: [<entry>, entries.<entry>, license: [key, spdx_id, name]]

  - id: tree
    level: lean
    match: { path: /repos/:owner/:repo/git/trees/** }
    expect: tree.path
    drop: tree.url

  - id: releases
    level: lean
    match:
      path: [/repos/:owner/:repo/releases, /repos/:owner/:repo/releases/:id, /repos/:owner/:repo/releases/tags/**]
      shape: { tag_name: "*", assets_url: *api }
    expect: body
    keep: <release>

  - id: release-assets
    level: lean
    match: { path: /repos/:owner/:repo/releases/:id/assets }
    expect: browser_download_url
    keep: <asset>

  - id: workflow-runs
    level: lean
    match:
      path: [/repos/:owner/:repo/actions/runs, /repos/:owner/:repo/actions/runs/:id,
        /repos/:owner/:repo/actions/runs/:id/attempts/:number, /repos/:owner/:repo/actions/workflows/:id/runs]
      shape:
        - { run_number: "*", jobs_url: *api }
        - { workflow_runs.jobs_url: *api }
    expect: [run_number, workflow_runs]
    keep: [<page>, <run>, workflow_runs.<run>]

  - id: workflow-jobs
    level: lean
    match:
      path: [/repos/:owner/:repo/actions/runs/:id/jobs, /repos/:owner/:repo/actions/runs/:id/attempts/:number/jobs,
        /repos/:owner/:repo/actions/jobs/:id]
      shape:
        - { steps: "*", run_url: *api }
        - { jobs.run_url: *api }
    expect: [run_id, jobs]
    keep: [<page>, <job>, jobs.<job>]

  - id: checks
    level: lean
    match:
      path: [/repos/:owner/:repo/commits/**/check-runs, /repos/:owner/:repo/commits/**/check-suites,
        /repos/:owner/:repo/check-runs/:id, /repos/:owner/:repo/check-suites/:id,
        /repos/:owner/:repo/check-suites/:id/check-runs]
      shape:
        - { head_sha: "*", output.annotations_url: *api }
        - { check_runs.url: *api }
        - { check_suites.url: *api }
    expect: [head_sha, check_runs, check_suites]
    keep: [<page>, <check>, check_runs.<check>, check_suites.<check>]

  - id: statuses
    level: lean
    match:
      path: [/repos/:owner/:repo/commits/**/status, /repos/:owner/:repo/commits/**/statuses,
        /repos/:owner/:repo/statuses/**]
      shape: { statuses: "*", commit_url: *api }
    expect: [statuses, context]
    keep: [<page>, sha, <status>, statuses.<status>, repository.full_name]

  - id: search-code
    level: lean
    match:
      path: /search/code
      shape: { items.path: "*", items.git_url: *api }
    expect: items.path
    keep: [<page>, items: [name, path, sha, language, line_numbers, repository.full_name, text_matches.<match>]]

  # Each type of event has a payload of its own, so only the objects embedded in it are narrowed.
  - id: events
    level: lean
    match: { path: *events, shape: *event }
    expect: payload
    drop: [<noise>, public, payload: [push_id, before, distinct_size, commits: [url, distinct, author.email]]]
    narrow:
      actor: login
      org: login
      repo: name
      payload.issue: <issue>
      payload.pull_request: [number, title, body, state, draft, merged, html_url, user.login, head.ref, base.ref]
      payload.comment: [id, body, html_url, user.login, path, line, in_reply_to_id]
      payload.review: <comment>
      payload.release: <release>
      payload.forkee: <repository>
      payload.member: login
      payload.assignee: login
      payload.assignees: login

  # `subject.url` is the only handle on what a notification is about.
  - id: notifications
    level: lean
    match:
      path: [/notifications, /notifications/threads/:id, /repos/:owner/:repo/notifications]
      shape: { url: "https://api.github.com/notifications/*", subject: "*" }
    expect: subject
    keep: [id, unread, reason, updated_at, last_read_at, url, subject: [title, type, url], repository.full_name]
