# Buildkite's REST API. https://buildkite.com/docs/apis/rest-api
version: 1
name: buildkite
hosts: [api.buildkite.com]
openTls: false

shapes:
  noise: ["**": [avatar_url, badge_url, step.signature]]
  # Users choose the keys of these.
  untouched: ["**": [env, meta_data, matrix, fields, plugins]]
  # A job's log and artifacts are fetched by its `id`. An artifact's `download_url` stays.
  chaff: [<noise>, "*.**.graphql_id", "**": [builds_url, build_url, log_url, raw_log_url, artifacts_url, unblock_url,
    cluster_url, cluster_queue_url, queues_url, default_queue_url, pipelines_url, agents_url, emojis_url]]
  build: [<chaff>, url, scheduled_at, jobs: [created_at, scheduled_at]]
  person: [id, name, email]

rules:
  - id: noise
    match:
      path: /v2/**
      shape: &buildkite { url: "https://api.buildkite.com/v2/*" }
    drop: <noise>
    except: [<untouched>, avatar_url]

  - id: raw-file
    match: { path: [/v2/**/artifacts/:id/download, /v2/**/jobs/:id/env, /v2/packages/**] }
    raw: true

  - id: any
    level: lean
    match: { path: /v2/**, shape: *buildkite }
    drop: <chaff>
    dropNull: ["*", steps.*]
    except: <untouched>
    narrow: { "**.creator": <person>, "**.created_by": <person> }

  # `path` holds an artifact's folder. `url` is its `download_url` without the last step.
  - id: artifacts
    level: lean
    match: { path: /v2/**/builds/**/artifacts }
    drop: [url, dirname, glob_path, original_path]

  - id: pipelines
    level: lean
    match: { path: /v2/organizations/:org/pipelines }
    drop: [<chaff>, url]
    dropNull: ["*", steps.*]
    dropDefault: { skip_queued_branch_builds: false, cancel_running_branch_builds: false, allow_rebuilds: true }
    except: <untouched>
    narrow:
      created_by: <person>
      featured_build: [number, state, branch, message, web_url, finished_at]

  - &builds
    id: builds
    level: lean
    match:
      path: /v2/**/builds/:number
      shape: { url: "https://api.buildkite.com/v2/*/builds/*", jobs: "*" }
    drop: <build>
    dropEmpty: ["*", jobs.*]
    dropDefault: { jobs.priority: { number: 0 } }
    # Null while the build or the job runs.
    except: ["**": [env.*, meta_data.*, matrix.*], finished_at, jobs.exit_status]
    narrow:
      creator: <person>
      author: [<person>, username]
      pipeline: [id, slug, name, repository]
      jobs.agent: [id, name]
      jobs.unblocked_by: <person>

  # How long a job waited for an agent is in the read of its build.
  - <<: *builds
    id: build-list
    match: { path: /v2/**/builds }
    drop: [<build>, jobs.runnable_at]
