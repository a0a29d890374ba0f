# Gitea and Forgejo, which share an API. Most servers are self-hosted.
# https://docs.gitea.com/api/ and https://forgejo.org/docs/latest/user/api-usage/
version: 1
name: gitea
# The site shares these hosts, so every rule is scoped to /api/v1.
hosts: [gitea.com, codeberg.org, code.forgejo.org]
openTls: false
namedBy: { words: [forgejo, codeberg], paths: /api/v1/** }
# The server puts no-transform on every response, whatever it holds.
ignoreNoTransform: true

shapes:
  noise: ["**": [avatar_url, languages_url, _links, commit.verification: [signature, payload]]]
  # Users choose the keys of these.
  untouched: ["**": [config, inputs]]
  # A listed run's `event_payload` is the whole webhook that started it, as JSON in a string.
  chaff: [<noise>, "**": [diff_url, patch_url, git_url, issue_url, pull_request_url, zipball_url, original_author_id,
    commit.url, tree.url, object.url], workflow_runs.event_payload]
  # `original_author` names who wrote an item that was migrated from elsewhere.
  unset: ["**": [assignee, milestone, due_date, ref, original_author, assets, pull_request, merged_by, merge_commit_sha,
    requested_reviewers_teams, resolver, target, submodule_git_url, encoding, website, link, original_url,
    mirror_interval, repo_transfer, parent, added, removed, modified, effective_branch_protection_name]]
  # The same keys hold accounts and git identities.
  person: [login, name, date]
  identity: [<person>, email]
  issue-ref: [number, title, state, html_url, pull_request.merged, repository.full_name]

defaults:
  # An empty file's `content` is "". The defaults of a repository's settings are the server's to choose.
  any: { pin_order: 0, hide_archive_links: false, content: null }
  repository: { archived_at: "1970-01-01T00:00:00Z", mirror_updated: "0001-01-01T00:00:00Z", object_format_name: sha1 }

rules:
  - id: noise
    match:
      path: /api/v1/**
      # GitHub has many of the same fields, but none of these, and no /api/v1.
      shape: &gitea
        - { url: &api "http*://*/api/v1/repos/*", id: "*" }
        - { url: *api, sha: "*" }
        - { commits.url: *api, total_commits: "*" }
        - { commit.url: *api, tarball_url: "*" }
        - { workflow_runs.url: *api, total_count: "*" }
        - { workflow_runs.index_in_repo: "*", total_count: "*" }
        - { subject.url: *api, unread: "*" }
        - { merge_base: "*", base.repo.stars_count: "*" }
        - { html_url: "*", user.last_login: "*", user.is_admin: "*" }
        - { login: "*", last_login: "*", is_admin: "*", starred_repos_count: "*" }
        - { user_can_push: "*", commit.id: "*" }
        - { clone_url: "*", stars_count: "*", open_pr_counter: "*" }
        - &search { data.clone_url: "*", data.open_pr_counter: "*" }
    drop: <noise>
    # An avatar is noise unless its owner is what was asked for.
    except: [<untouched>, avatar_url]

  - id: raw-file
    match:
      path: [/api/v1/repos/:owner/:repo/raw/**, /api/v1/repos/:owner/:repo/media/**,
        /api/v1/repos/:owner/:repo/editorconfig/**, /api/v1/repos/:owner/:repo/languages, /api/v1/activitypub/**]
    raw: true

  - &any
    id: any
    level: lean
    match: { path: /api/v1/**, shape: *gitea }
    drop: <chaff>
    dropEmpty: <unset>
    dropDefault: <any>
    except: <untouched>
    narrow:
      "**.user": <person>
      "**.owner": <person>
      "**.creator": <person>
      "**.assignee*": <person>
      "**.requested_reviewers": <person>
      "**.merged_by": <person>
      "**.resolver": <person>
      "**.resolve_doer": <person>
      "**.verification.signer": <identity>
      "**.*act*_user": <person>
      "**.trigger_user": <person>
      author: <person>
      committer: <person>
      commits.author: <person>
      commits.committer: <person>
      "**.commit.committer": <identity>
      "**.head": &tip [ref, sha, repo.full_name]
      "**.base": *tip
      "**.repo": full_name
      "**.repository": full_name
      "**.parent": [full_name, html_url, default_branch]
      "**.organization": [id, name]
      # Labels and milestones are set by id.
      "**.label*": [id, name]
      "**.*milestone": [id, title, state, due_on]
      "**.parents": sha
      "**.*_issue": <issue-ref>
      "**.assets": [id, name, size, download_count, browser_download_url]

  - <<: *any
    id: repositories
    match:
      path: [/api/v1/repos/search, /api/v1/**/repos, /api/v1/user*/**/starred, /api/v1/repos/:owner/:repo/forks]
      shape: *search
    expect: [clone_url, data.clone_url]
    dropDefault: [<repository>, data.<repository>]
