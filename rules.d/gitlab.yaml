# GitLab's REST API. https://docs.gitlab.com/api/rest/
version: 1
name: gitlab
# The site shares this host, so every rule is scoped to /api/v4.
hosts: [gitlab.com]
namedBy: { words: [glab, merge_request, merge_requests], paths: /api/v4/** }

shapes:
  noise: ["**": [avatar_url, _links, detailed_status: [icon, favicon, illustration]]]
  # Two of the links say something that no other field does, and users choose the keys of the maps.
  untouched: [_links: [web_path, closed_as_duplicate_of], "**": [custom_attributes, variables, metadata, inputs,
    "*trailers.*", raw_metadata, details]]

  # The rest is for `lean`.
  chaff: [<noise>, "**": [name_with_namespace, time_stats.human_*]]
  # An empty `assignees` or `labels` stays, since "nobody has this" is an answer.
  unset: ["**": [assignee, milestone, closed_by, merged_by, merge_user, merge_commit_sha, squash_commit_sha,
    merge_error, merge_after, discussion_locked, due_date, weight, health_status, moved_to_id, epic, iteration,
    service_desk_reply_to, should_remove_source_branch, approvals_before_merge, first_deployed_to_production_at,
    marked_for_deletion_*, attachment, "*trailers", public_email, "*pipeline.yaml_errors", time_stats,
    commands_changes]]
  profile: [bio, location, skype, linkedin, twitter, discord, github, website_url, organization, job_title, pronouns,
    work_information, local_time, note, "*_minutes_limit"]

  # Writes name people by id, and replace the whole list. A merge request's `user` is what the caller may do.
  person: [id, username, can_merge]
  pipeline-ref: [id, project_id, status, ref, sha, web_url, yaml_errors]
  project-ref: [id, path_with_namespace, full_path, web_url]
  commit-ref: [id, short_id, parent_ids, title, message, author_name, authored_date, committed_date]

  # `tag_list` is the old name of `topics`, and `runners_token` a credential.
  project-chaff: [tag_list, readme_url, description_html, can_create_merge_request_in, runners_token]
  # Who may use pages and models depends at first on the project's visibility, so those are not here.
  open-features: [analytics_access_level, builds_access_level, container_registry_access_level,
    environments_access_level, feature_flags_access_level, forking_access_level, infrastructure_access_level,
    issues_access_level, merge_requests_access_level, monitor_access_level, operations_access_level,
    package_registry_access_level, releases_access_level, repository_access_level, snippets_access_level,
    wiki_access_level]
  # `web_url` says what the references do.
  topic-chaff: [reference, references]
  # `type` repeats `issue_type` in capitals.
  issue-chaff: [<chaff>, <topic-chaff>, type, has_tasks, epic_iid]
  # `target_project_id` repeats `project_id`, and `allow_maintainer_to_push` repeats `allow_collaboration`.
  merge-request-chaff: [<chaff>, <topic-chaff>, target_project_id, allow_maintainer_to_push, prepared_at,
    latest_build_*]

defaults:
  # That someone is blocked explains why nothing happens.
  person: { state: active, locked: false }
  any: [author.<person>, assignees.<person>, reviewers.<person>, { imported: false, imported_from: none }]
  # A project has over a hundred settings. Those whose default depends on the server are not named, and so stay.
  project: { <open-features>: enabled, security_and_compliance_access_level: private, issues_enabled: true,
    merge_requests_enabled: true, wiki_enabled: true,
    jobs_enabled: true, snippets_enabled: true, lfs_enabled: true, packages_enabled: true, emails_enabled: true,
    emails_disabled: false, request_access_enabled: true, public_jobs: true, keep_latest_artifact: true,
    autoclose_referenced_issues: true, printing_merge_request_link_enabled: true, show_diff_preview_in_email: true,
    allow_merge_on_skipped_pipeline: false, resolve_outdated_diff_discussions: false,
    prevent_merge_without_jira_issue: false, approvals_before_merge: 0, mirror: false, empty_repo: false,
    import_status: none, auto_cancel_pending_pipelines: enabled, auto_devops_deploy_strategy: continuous,
    build_git_strategy: fetch, ci_default_git_depth: 20, ci_forward_deployment_enabled: true,
    ci_forward_deployment_rollback_allowed: true, ci_separated_caches: true,
    ci_push_repository_for_job_token_allowed: false, enforce_auth_checks_on_uploads: true,
    warn_about_potentially_unwanted_characters: true }
  topic: [<any>, { blocking_issues_count: 0, squash: false, squash_on_merge: false, allow_collaboration: false,
    merge_when_pipeline_succeeds: false, first_contribution: false, time_stats.time_estimate: 0,
    time_stats.total_time_spent: 0, task_completion_status: { count: 0, completed_count: 0 } }]

rules:
  - id: noise
    match:
      path: /api/v4/**
      shape:
        - { iid: "*", project_id: "*", web_url: "*" }
        - &project { path_with_namespace: "*", http_url_to_repo: "*" }
        - &note { noteable_type: "*", noteable_id: "*", system: "*" }
        - &discussion { individual_note: "*", notes.noteable_type: "*" }
        - &job { stage: "*", allow_failure: "*", pipeline.sha: "*", web_url: "*" }
    drop: <noise>
    # An avatar is noise unless its owner is what was asked for.
    except: [<untouched>, avatar_url]

  # A release has no `web_url`: its web link is `_links.self`.
  - id: release-noise
    match:
      path: [/api/v4/*/:id/releases, /api/v4/projects/:id/releases/:tag,
        /api/v4/projects/:id/releases/permalink/latest]
    drop: <noise>
    except: _links.self

  # Files, artifacts, state, and the package registries, which speak other tools' protocols.
  - id: raw-file
    match:
      path: [/api/v4/**/raw, /api/v4/projects/:id/jobs/:job/artifacts/**, /api/v4/projects/:id/jobs/artifacts/**,
        /api/v4/**/uploads/**, /api/v4/**/download, /api/v4/**/downloads/**,
        /api/v4/projects/:id/terraform/**, /api/v4/**/packages/*/**, /api/v4/projects/:id/ml/**]
    raw: true

  # Here the picture is the whole answer.
  - { id: avatar, match: { path: /api/v4/avatar } }

  # Any endpoint that has no rule of its own.
  - id: any
    match: { path: /api/v4/** }
    # The rules below start from these actions, and replace some.
    <<: &lean
      level: lean
      drop: <chaff>
      dropEmpty: <unset>
      dropDefault: <any>
      except: <untouched>
      narrow: &embedded
        "**.author": <person>
        "**.user": <person>
        "**.owner": <person>
        "**.assignee*": <person>
        "**.reviewers": <person>
        "**.created_by": <person>
        "**.closed_by": <person>
        "**.merged_by": <person>
        "**.merge_user": <person>
        "**.resolved_by": <person>
        "**.milestone": [id, iid, title, state, due_date]
        "**.iteration": [id, title, start_date, due_date]
        "**.epic": [id, iid, group_id, title]
        "**.namespace": [id, kind, full_path]
        "**.forked_from_project": <project-ref>
        "**.*_pipeline": <pipeline-ref>
        "**.pipeline": <pipeline-ref>
        "**.detailed_status": label
    narrow:
      <<: *embedded
      "**.user": [<person>, name]
      "**.commit": <commit-ref>
      "**.project": <project-ref>
      "**.runner": [id, description]

  - <<: *lean
    id: projects
    match:
      path: [/api/v4/projects, /api/v4/groups/:id/projects/**, /api/v4/users/:id/*projects, /api/v4/projects/:id/forks,
        /api/v4/**/search]
    expect: path_with_namespace
    drop: [<chaff>, <project-chaff>]
    dropDefault: <project>
    dropEmpty: [<unset>, compliance_frameworks]
    narrow: &in-projects { <<: *embedded, license: [key, name] }

  - <<: *lean
    id: project
    match: { path: /api/v4/projects/:id, shape: *project }
    expect: path_with_namespace
    drop: [<chaff>, <project-chaff>]
    dropDefault: <project>
    narrow: *in-projects

  - <<: *lean
    id: group
    match: { path: /api/v4/groups/:id }
    drop: [<chaff>, "*projects.<project-chaff>"]
    dropDefault: "*projects.<project>"
    dropEmpty: [<unset>, "*projects.compliance_frameworks"]

  - <<: *lean
    id: users
    match: { path: [/api/v4/user, /api/v4/users, /api/v4/users/:id] }
    dropEmpty: [<unset>, <profile>]

  - <<: *lean
    id: issues
    match:
      path: [/api/v4/issues, /api/v4/*/:id/issues, /api/v4/projects/:id/issues/:iid/links,
        /api/v4/*/:id/milestones/:milestone/issues, /api/v4/groups/:id/epics/:iid/issues,
        /api/v4/projects/:id/merge_requests/:iid/*_issues, /api/v4/**/search]
    expect: merge_requests_count
    drop: <issue-chaff>
    dropDefault: <topic>

  - <<: *lean
    id: issue
    match:
      path: [/api/v4/issues/:id, /api/v4/projects/:id/issues/:iid]
      shape: { iid: "*", project_id: "*", web_url: "*", merge_requests_count: "*" }
    expect: merge_requests_count
    drop: <issue-chaff>
    dropDefault: <topic>

  - <<: *lean
    id: merge-requests
    match:
      path: [/api/v4/**/merge_requests, /api/v4/projects/:id/issues/:iid/related_merge_requests,
        /api/v4/projects/:id/issues/:iid/closed_by, /api/v4/**/search]
    expect: source_branch
    drop: <merge-request-chaff>
    dropDefault: <topic>

  - <<: *lean
    id: merge-request
    match:
      path: [/api/v4/projects/:id/merge_requests/:iid, /api/v4/projects/:id/merge_requests/:iid/changes]
      shape: { iid: "*", project_id: "*", web_url: "*", source_branch: "*" }
    expect: source_branch
    drop: <merge-request-chaff>
    dropDefault: <topic>

  - <<: *lean
    id: notes
    match:
      path: [/api/v4/*/:id/*/:iid/notes/**, /api/v4/*/:id/*/:iid/discussions/**,
        /api/v4/projects/:id/repository/commits/:sha/discussions/**]
      shape: [*note, *discussion]
    expect: [noteable_type, individual_note]
    drop: [<chaff>, "**": [noteable_*, project_id, updated_at]]
    dropDefault: [<any>, notes.<any>]
    dropEmpty: [<unset>, type, notes.type]

  - <<: *lean
    id: pipelines
    match:
      path: [/api/v4/projects/:id/pipelines, /api/v4/projects/:id/pipelines/:pipeline,
        /api/v4/projects/:id/merge_requests/:iid/pipelines]
      shape: { before_sha: "*", yaml_errors: "*", detailed_status: "*", web_url: "*" }
    expect: sha
    drop: [<chaff>, committed_at]
    dropDefault: { before_sha: "0000000000000000000000000000000000000000" }

  - <<: *lean
    id: jobs
    match:
      path: [/api/v4/projects/:id/jobs, /api/v4/projects/:id/jobs/:job, /api/v4/projects/:id/pipelines/:pipeline/jobs,
        /api/v4/projects/:id/pipelines/:pipeline/bridges, /api/v4/runners/:id/jobs]
      shape: *job
    expect: stage
    drop: [<chaff>, artifacts_file, runner_manager, artifacts.file_format, pipeline: [ref, sha, web_url]]
    dropDefault: { project.ci_job_token_scope_enabled: false }
    dropEmpty: [coverage, erased_at, project]
    narrow:
      <<: *embedded
      commit: [id, title]
      project: <project-ref>
      runner: [id, description]

  # `created_at` repeats `committed_date`.
  - <<: *lean
    id: commits
    match:
      path: [/api/v4/projects/:id/repository/commits, /api/v4/projects/:id/merge_requests/:iid/commits,
        /api/v4/**/search]
    expect: short_id
    drop: [<chaff>, created_at]

  - <<: *lean
    id: commit
    match:
      path: [/api/v4/projects/:id/repository/commits/:sha, /api/v4/projects/:id/repository/compare]
      shape: { short_id: "*", parent_ids: "*", authored_date: "*", committer_email: "*" }
    expect: [short_id, commits]
    drop: [<chaff>, created_at, commits.created_at]
    narrow: { <<: *embedded, commit: id, commits: <commit-ref> }

  - id: refs
    level: lean
    match:
      path: [/api/v4/projects/:id/repository/branches/**, /api/v4/projects/:id/repository/tags/**,
        /api/v4/*/:id/releases, /api/v4/projects/:id/releases/:tag, /api/v4/projects/:id/releases/permalink/latest]
      shape: { commit.short_id: "*", commit.authored_date: "*" }
    expect: commit.short_id
    # `assets.sources` are four archives of the tag, at addresses that follow from its name.
    drop: [evidences, evidence_sha, commit_path, tag_path, assets: [sources, evidence_file_path]]
    narrow:
      commit: [id, short_id, parent_ids, title, author_name, committed_date]
      author: <person>
      milestones: [id, title, state]
      _links: self

  # https://github.com/zereight/gitlab-mcp returns the API's documents, but leaves out the count that tells an issue.
  - id: server-issues
    level: lean
    match:
      tool: ["*list_issues", "*my_issues", "*get_issue", "*create_issue", "*update_issue"]
      shape: { iid: "*", project_id: "*", web_url: "*", author.username: "*" }
    extends: gitlab/issue
    expect: iid
