# https://docs.github.com/en/rest
version: 1
name: github
hosts: [api.github.com]
# GitHub Enterprise Server, for a later layer that adds its host.
basePaths: [/api/v3]
# PyGithub requests `url` as it stands, and asserts that it is on its base URL.
links: ["**.url"]

shapes:
  user: [login, id, type]
  repository: [id, name, full_name, private, fork, html_url, default_branch, owner]

rules:
  - id: noise
    drop: ["**.node_id", "**.gravatar_id", "**._links", "**.avatar_url"]
    dropLinks: ["**.*_url"]
    except: ["**.html_url", "**.clone_url", "**.ssh_url", "**.download_url"]
    narrow:
      "**.user": <user>
      "**.owner": <user>
      "**.repo": <repository>
