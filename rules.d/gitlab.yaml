# https://docs.gitlab.com/api/rest/
version: 1
name: gitlab
# The site shares this host, so every rule is scoped to /api/v4.
hosts: [gitlab.com]

shapes:
  # A merge request's `user` is not a person, but what the caller may do.
  user-ref: [id, username, name, email, state, can_merge]

  # With `with_labels_details`, labels are objects and not names; they stay whole either way.
  topic: [id, iid, project_id, title, description, state, web_url, author.username, assignees.username,
    assignee.username, labels, milestone: [id, iid, title, state, due_date], user_notes_count, upvotes, created_at,
    updated_at, closed_at, closed_by.username, discussion_locked]
  # An empty `assignees` or `labels` stays, since "nobody has this" is an answer.
  unset: [assignee, milestone, closed_by, merged_by, merge_user, merge_commit_sha, squash_commit_sha, merge_error,
    discussion_locked, due_date, weight, health_status, moved_to_id, epic, iteration]
  issue: [<topic>, issue_type, confidential, due_date, weight, severity, health_status, merge_requests_count,
    moved_to_id, epic: [id, iid, title], iteration: [id, title, start_date, due_date], task_status, issue_link_id,
    link_type]
  merge-request: [<topic>, draft, work_in_progress, reviewers.username, source_branch, target_branch, source_project_id,
    sha, merge_commit_sha, squash_commit_sha, merge_status, detailed_merge_status, merge_error, has_conflicts,
    blocking_discussions_resolved, merge_when_pipeline_succeeds, merged_at, merged_by.username, merge_user.username,
    changes_count, diverged_commits_count, rebase_in_progress, diff_refs, user.can_merge, head_pipeline.<pipeline-ref>,
    pipeline.<pipeline-ref>, changes, overflow]
  note: [id, type, body, author.username, system, internal, confidential, created_at, resolvable, resolved,
    resolved_by.username, resolved_at, position, suggestions, commit_id, attachment]
  pipeline-ref: [id, project_id, status, ref, sha, web_url]
  project: [id, name, path, path_with_namespace, description, default_branch, visibility, archived, empty_repo, topics,
    web_url, http_url_to_repo, ssh_url_to_repo, namespace: [id, kind, full_path], owner.username, star_count,
    forks_count, open_issues_count, created_at, updated_at, last_activity_at, marked_for_deletion_on, mirror,
    forked_from_project: [id, path_with_namespace, web_url], license: [key, name], statistics, custom_attributes]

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
    drop: ["**": [avatar_url, _links, detailed_status: [icon, favicon, illustration]]]
    # Two of the links say something that no other field does.
    except: [avatar_url, _links: [web_path, closed_as_duplicate_of], "**": [custom_attributes, variables, metadata]]
    narrow:
      "**.author": <user-ref>
      "**.user": <user-ref>
      "**.assignee": <user-ref>
      "**.assignees": <user-ref>
      "**.reviewers": <user-ref>
      "**.closed_by": <user-ref>
      "**.merged_by": <user-ref>
      "**.merge_user": <user-ref>
      "**.resolved_by": <user-ref>

  # Files, artifacts, state, and the package registries, which speak other tools' protocols.
  - id: raw-file
    match:
      path: [/api/v4/**/raw, /api/v4/projects/:id/jobs/:job/artifacts/**, /api/v4/projects/:id/jobs/artifacts/**,
        /api/v4/projects/:id/jobs/:job/trace, /api/v4/**/uploads/**, /api/v4/**/download, /api/v4/**/downloads/**,
        /api/v4/projects/:id/terraform/**, /api/v4/**/packages/*/**, /api/v4/projects/:id/ml/**]
    raw: true

  - id: projects
    level: lean
    match:
      path: [/api/v4/projects, /api/v4/groups/:id/projects, /api/v4/users/:id/projects,
        /api/v4/users/:id/starred_projects, /api/v4/projects/:id/forks]
    expect: path_with_namespace
    keep: <project>

  # One project is also read for its settings.
  - id: project
    level: lean
    match: { path: /api/v4/projects/:id, shape: *project }
    expect: path_with_namespace
    keep: [<project>, permissions, shared_with_groups, merge_method, squash_option, only_allow_merge_*,
      remove_source_branch_after_merge, ci_config_path, issues_enabled, merge_requests_enabled, jobs_enabled,
      wiki_enabled, import_status, import_error]

  - id: issues
    level: lean
    match:
      path: [/api/v4/issues, /api/v4/*/:id/issues, /api/v4/projects/:id/issues/:iid,
        /api/v4/projects/:id/issues/:iid/links, /api/v4/*/:id/milestones/:milestone/issues,
        /api/v4/projects/:id/merge_requests/:iid/closes_issues]
      shape: { iid: "*", project_id: "*", web_url: "*", merge_requests_count: "*" }
    expect: [confidential, merge_requests_count]
    keep: <issue>
    dropEmpty: <unset>

  - id: merge-requests
    level: lean
    match:
      path: [/api/v4/**/merge_requests, /api/v4/projects/:id/merge_requests/:iid,
        /api/v4/projects/:id/merge_requests/:iid/changes, /api/v4/projects/:id/issues/:iid/related_merge_requests,
        /api/v4/projects/:id/issues/:iid/closed_by]
      shape: { iid: "*", project_id: "*", web_url: "*", source_branch: "*" }
    expect: source_branch
    keep: <merge-request>
    dropEmpty: <unset>

  - id: notes
    level: lean
    match:
      path: [/api/v4/*/:id/*/:iid/notes/**, /api/v4/*/:id/*/:iid/discussions/**,
        /api/v4/projects/:id/repository/commits/:sha/discussions/**]
      shape: [*note, *discussion]
    expect: [noteable_type, individual_note]
    keep: [<note>, individual_note, notes.<note>]
    dropEmpty: [type, attachment, notes: [type, attachment]]

  - id: pipelines
    level: lean
    match:
      path: [/api/v4/projects/:id/pipelines, /api/v4/projects/:id/pipelines/:pipeline,
        /api/v4/projects/:id/merge_requests/:iid/pipelines]
    expect: sha
    keep: [<pipeline-ref>, iid, name, source, tag, user.username, yaml_errors, coverage, duration, queued_duration,
      detailed_status.label, created_at, updated_at, started_at, finished_at]

  - id: jobs
    level: lean
    match:
      path: [/api/v4/projects/:id/jobs, /api/v4/projects/:id/jobs/:job, /api/v4/projects/:id/pipelines/:pipeline/jobs,
        /api/v4/projects/:id/pipelines/:pipeline/bridges]
      shape: *job
    expect: stage
    keep: [id, name, stage, status, failure_reason, allow_failure, ref, tag, tag_list, coverage, web_url, created_at,
      started_at, finished_at, erased_at, duration, queued_duration, user.username, commit: [id, short_id, title],
      pipeline: [id, project_id, status], downstream_pipeline.<pipeline-ref>, runner: [id, description],
      artifacts: [file_type, filename, size], artifacts_expire_at]

  - id: commits
    level: lean
    match:
      path: [/api/v4/projects/:id/repository/commits, /api/v4/projects/:id/repository/commits/:sha,
        /api/v4/projects/:id/merge_requests/:iid/commits]
    expect: short_id
    # `created_at` repeats `committed_date`.
    drop: created_at
    dropEmpty: [trailers, extended_trailers]
    narrow: { last_pipeline: <pipeline-ref> }

  - id: refs
    level: lean
    match:
      path: [/api/v4/projects/:id/repository/branches/**, /api/v4/projects/:id/repository/tags/**,
        /api/v4/projects/:id/releases, /api/v4/projects/:id/releases/:tag]
    expect: commit.short_id
    drop: [evidences, commit_path, tag_path]
    narrow:
      commit: [id, short_id, title, message, author_name, authored_date, committed_date]
      author: username
      milestones: [id, title, state]
      _links: self
