# CircleCI's API, versions 1.1 and 2. https://circleci.com/docs/api/v2/ and https://circleci.com/docs/api/v1/
version: 1
name: circleci
# The site shares this host, so every rule is scoped to /api.
hosts: [circleci.com]
openTls: false

shapes:
  # Users choose the keys of parameters, and a project's `branches` are keyed by their names.
  untouched: ["**": [build_parameters, parameters, branches, webhook]]

rules:
  - id: noise
    match: { path: /api/** }
    drop: "*.**.avatar_url"
    except: <untouched>

  - id: any
    level: lean
    match:
      path: /api/**
      shape: { items.project_slug: "*", items.trigger.received_at: "*" }
    # A pipeline is created when its trigger is received. In version 1.1, a project lists every chat service.
    # A trigger's parameters say its event again in words, and describe the repository.
    drop: ["**": [avatar_url, trigger.received_at, vcs.provider_name, tests.source_type, trigger_parameters: [event,
      circleci.event_time, "git*": [repo_id, project_id, default_branch, user_avatar, total_commits_count]]], scopes,
      analytics_id, pusher_id]
    dropNull: ["**": [commit.body, tests.message, canceled_by, errored_by], hipchat_*, campfire_*, flowdock_*, irc_*,
      slack_*, heroku_*]
    except: <untouched>

  - id: projects
    level: lean
    match: { path: /api/v1*/projects }
    drop: [scopes, branches.*: [pusher_logins, "*": [added_at, is_workflow_job, is_2_0_job]]]
    dropNull: "*"

  # Version 1.1. A step's `output_url` is the only handle on its log, and stays.
  - id: builds
    level: lean
    match:
      path: [/api/v1*/project/**, /api/v1*/recent-builds]
      shape: { build_num: "*", build_url: "*", vcs_revision: "*", lifecycle: "*" }
    expect: lifecycle
    # `circle_yml` is a file of the commit.
    drop: [circle_yml, committer_date, author_date, usage_queued_at, compare, node, is_first_green_build,
      workflows.upstream_concurrency_map, picard.build_agent, steps.actions: [allocation_id, start_time, end_time]]
    dropDefault: { oss: false, no_dependency_cache: false, all_commit_details_truncated: false, platform: "2.0",
      steps.actions.insignificant: false }
    dropNull: ["*", steps.actions.*]
    dropEmpty: [ssh_users, messages, context_ids, pull_requests, build_parameters]
    # Null while the build runs.
    except: outcome
    narrow: { user: [login, name], previous_successful_build: [build_num, status] }
