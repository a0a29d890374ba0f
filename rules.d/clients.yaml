# Who is reading decides how much is cut. The first entry that matches wins, and a later layer's come first.
# A User-Agent that matches none is taken for a program, which gets its responses whole.
version: 1
name: clients
clients:
  - { id: npm, kind: package-manager, userAgent: [npm/*, pnpm/*, yarn/*, corepack*], trust: NODE_EXTRA_CA_CERTS }
  - { id: pip, kind: package-manager, userAgent: [pip/*, uv/*, poetry/*, pdm/*, twine/*], trust: PIP_CERT }
  - id: package-manager
    kind: package-manager
    userAgent: [cargo/*, cargo *, rustup/*, conda/*, mamba/*, micromamba/*, libmamba/*, pixi/*, RubyGems/*,
      "Ruby, RubyGems/*", bundler/*, Composer/*, Apache-Maven/*, Gradle/*, NuGet*, Homebrew/*, Debian APT-*, libdnf*,
      apk-tools*, pacman/*, Helm/*, docker/*, containerd/*, CocoaPods*, SwiftPackageManager/*, Hex/*]
  - { id: git, kind: program, tunnel: true, userAgent: [git/*, git-lfs/*, JGit/*, go-git/*], trust: GIT_SSL_CAINFO }

  # gh's own commands parse what they fetch, and ask for a versioned or preview media type. `gh api` does not.
  - id: gh-api
    kind: general
    userAgent: GitHub CLI*
    accept: ["", "*/*", application/vnd.github+json]
    trust: SSL_CERT_FILE
  - { id: gh, kind: program, userAgent: GitHub CLI*, trust: SSL_CERT_FILE }

  # Python's jira keeps the User-Agent of requests, and raises an error on reading a field that is missing.
  - id: python-jira
    kind: program
    userAgent: python-requests/*
    header: X-Atlassian-Token
    trust: REQUESTS_CA_BUNDLE
  # Yarn 2 and later send only this, the name of their HTTP library. Other programs send it too, and may ask for a level.
  - id: got
    kind: program
    onlyIfAsked: true
    userAgent: got (https://github.com/sindresorhus/got)
    trust: NODE_EXTRA_CA_CERTS
  # wget saves what it fetches to a file.
  - { id: wget, kind: program, userAgent: Wget/*, trust: WGETRC }
  # PowerShell turns an answer into objects. It also sends a proxy's user name, and so a level, only when challenged.
  - { id: powershell, kind: program, userAgent: ["Mozilla/* PowerShell/*", "Mozilla/* WindowsPowerShell/*"] }
  # What gh, like any program in Go, calls itself in a CONNECT.
  - { id: go, kind: program, userAgent: Go-http-client/*, trust: SSL_CERT_FILE }

  - { id: curl, kind: general, userAgent: curl/*, trust: CURL_CA_BUNDLE }
  - { id: requests, kind: general, userAgent: [python-requests/*, HTTPie/*], trust: REQUESTS_CA_BUNDLE }
  - id: python
    kind: general
    userAgent: [python-httpx/*, Python-urllib/*, python-urllib3/*, Python/* aiohttp/*]
    trust: SSL_CERT_FILE
  - { id: node, kind: general, userAgent: [node, undici, node-fetch*, axios/*, Bun/*], trust: NODE_EXTRA_CA_CERTS }
  - { id: deno, kind: general, userAgent: Deno/*, trust: DENO_CERT }
  - { id: shell, kind: general, userAgent: xh/* }
  - id: agent
    kind: general
    userAgent: ["*Claude-User*", "*ChatGPT-User*", ModelContextProtocol/*]
    trust: NODE_EXTRA_CA_CERTS
  - { id: anonymous, kind: general, userAgent: "" }
