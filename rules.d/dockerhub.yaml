# Docker Hub's API.
# https://docs.docker.com/reference/api/hub/latest/
version: 1
name: dockerhub
# The Hub's own API. Images are pulled from other hosts, which stay closed.
hosts: [hub.docker.com]
links: [next, previous]

shapes:
  # The numbers of the repository and of its users, and the leftovers of the first image format.
  tag-noise: [repository, creator, last_updater, image_id, v2]
  unset: [images: [features, variant, os_features, os_version]]

rules:
  - id: noise
    match: { path: /v2/** }
    drop: results.gravatar_url

  - id: repositories
    level: lean
    match: { path: [/v2/repositories/:namespace, /v2/namespaces/:namespace/repositories] }
    expect: results.pull_count
    drop: results.media_types
    dropDefault: { results.status: 1 }
    dropEmpty: results.*

  - id: tags
    level: lean
    match:
      path: [/v2/repositories/:namespace/:name/tags/**, /v2/namespaces/:namespace/repositories/:name/tags/**]
      shape:
        - { results.full_size: "*", results.last_updater: "*" }
        - { full_size: "*", last_updater: "*" }
    expect: [full_size, results.full_size]
    # The tag has the latest of its images' times.
    drop: [<tag-noise>, results.<tag-noise>, "**.images": [last_pulled, last_pushed], results.media_type]
    dropEmpty: [<unset>, results.<unset>]
