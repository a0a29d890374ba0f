# GitHub's own MCP server, where it answers with its "minimal" types. https://github.com/github/github-mcp-server
# Its other answers, and those of the older reference server, are the API's, which github.yaml knows by their shapes.
version: 1
name: github

shapes:
  # The server's tools name people by their login.
  account: [id, profile_url, avatar_url]
  minimal-chaff: [user.<account>, author.<account>, committer.<account>, "*actor.<account>", owner.<account>,
    creator.<account>, head.repo.description, base.repo.description]

defaults:
  reactions: { reactions.+1: 0, reactions.-1: 0, reactions.laugh: 0, reactions.hooray: 0, reactions.confused: 0,
    reactions.heart: 0, reactions.rocket: 0, reactions.eyes: 0 }

rules:
  # One tool has many `method`s, so the shape tells its answers apart. Only these types have a `profile_url`.
  - id: minimal
    level: lean
    match:
      tool: ["*issue_read", "*pull_request_read", "*list_pull_requests", "*get_commit", "*list_commits",
        "*search_commits", "*list_releases", "*actions_list", "*actions_get", "*projects_list", "*projects_get"]
      shape:
        - { html_url: "*" }
        - { total_count: "*", items.html_url: "*" }
        - { total_count: "*", workflow_runs.html_url: "*" }
        - { projects.owner.login: "*" }
    expect: ["*.profile_url", "*.*.profile_url"]
    drop: [<minimal-chaff>, items.<minimal-chaff>, workflow_runs.<minimal-chaff>, projects.<minimal-chaff>]
    dropDefault: <reactions>

  # `details_url` leads to the run. For Actions `html_url` is the same link, and otherwise it is made from the `id`.
  - id: minimal-checks
    level: lean
    match:
      tool: "*pull_request_read"
      shape: { total_count: "*", check_runs.html_url: "*", check_runs.details_url: "*", check_runs.status: "*" }
    drop: check_runs.html_url

  # Here the people are the answer.
  - id: minimal-users
    level: lean
    match:
      tool: ["*search_users", "*search_orgs"]
      shape: { incomplete_results: "*", items.login: "*", items.profile_url: "*" }
    drop: items.avatar_url

  # The answers to writes. They are no files, though their arguments name or mention one.
  - id: written-pull
    level: lean
    match:
      tool: ["*create_pull_request", "*update_pull_request"]
      shape:
        issue_url: &api ["https://api.github.com/*", "https://api.*.ghe.com/*", "https://*/api/v3/*"]
        head.sha: "*"
    extends: github/pulls

  - id: written-issue
    level: lean
    match:
      tool: ["*create_issue", "*update_issue"]
      shape: { number: "*", title: "*", repository_url: *api }
    extends: github/issues

  # The next write to the file takes its `sha`, and the next commit the tree's.
  - id: written-file
    level: lean
    match:
      tool: ["*create_or_update_file", "*create_or_update_file_contents"]
      shape: { content.sha: "*", commit.sha: "*", commit.url: *api }
    drop:
      - content: [url, git_url, _links]
      - commit: [node_id, url, tree.url, parents: [url, html_url], verification: [signature, payload, verified_at]]
