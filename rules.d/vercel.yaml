# Vercel's REST API. https://vercel.com/docs/rest-api/reference
version: 1
name: vercel
hosts: api.vercel.com
openTls: false

shapes:
  pictures: [avatar, creator.avatar, user.avatar, teams.avatar, team.avatar, members.avatar]
  # Users may add keys to `meta`. These are Vercel's own, and say again which repository the commit is in.
  git-details: [git*CommitOrg, git*CommitRepo, git*CommitRepoId, git*RepoId, git*RepoOwnerType, git*RepoVisibility,
    git*Deployment, git*Host, bitbucket*Uuid, repoPushedAt, lambdaRuntimeStats]
  deployment: [meta.<git-details>, creator: [avatar, githubLogin], oidcTokenClaims, attribution, plan, createdIn,
    deploymentHostname, bootedAt, initReadyAt, originCacheRegion, ttyBuildLogs, buildArtifactUrls,
    isFirstBranchDeployment]
  # What a project says of its latest deployments. /deployments/:id has the rest.
  deployment-ref: [id, url, alias, target, ready*, createdAt, "*Error", error*, checks*, creator.username,
    meta: ["*CommitRef", "*CommitSha", "*CommitMessage", "*CommitAuthorName"]]
  # `permissions` is what the caller may do, in some 200 lists.
  project: [permissions, dismissedToasts, "*UpdatedBy", concurrencyBucketName, link: [createdAt, updatedAt],
    env: [createdBy, updatedBy, createdAt, vsmValue]]

defaults:
  # A null `target` means a preview, and a variable's value may be "", so only these blanks go.
  deployment: { isIn*BuildsQueue: false, alwaysRefuseToBuild: false, aliasError: null, projectSettings.*: null }
  project: { "*Command": null, "*Directory": null, autoExposeSystemEnvs: true, autoAssignCustomDomains: true,
    directoryListing: false, gitLFS: false, customerSupportCodeVisibility: false, env.configurationId: null }

rules:
  - id: noise
    drop: <pictures>

  # A deployment's source files, and the values that users keep in an Edge Config.
  - id: raw-content
    match: { path: [/*/deployments/:id/files/:file, /*/edge-config/:id/item*/**, /*/artifacts/:hash] }
    raw: true

  # A DNS record's `slug` joins its other fields, and `created` and `updated` are the old names of its dates.
  - id: resources
    level: lean
    drop: [<pictures>, user.dismissedToasts, "**.billing.invoiceItems",
      envs: [vsmValue, lastEditedByDisplayName], records: [slug, created, updated]]

  - id: deployments
    level: lean
    match:
      path: [/*/deployments, /*/deployments/:id, /*/now/deployments, /*/now/deployments/:id]
      shape:
        - { deployments.uid: dpl_*, deployments.inspectorUrl: "*" }
        - { id: dpl_*, ownerId: "*", readyState: "*" }
    drop: [<deployment>, deployments.<deployment>, lambdas.output]
    dropDefault: [<deployment>, deployments.<deployment>]

  - id: projects
    level: lean
    match:
      path: [/*/projects, /*/projects/:id]
      shape:
        - { projects.id: prj_*, projects.latestDeployments: "*" }
        - { id: prj_*, latestDeployments: "*" }
    drop: [<project>, projects.<project>]
    dropDefault: [<project>, projects.<project>]
    narrow:
      "**.latestDeployments": <deployment-ref>
      "**.targets.*": <deployment-ref>
      "**.alias.deployment": [id, url]

  # Every line of a build's log repeats which deployment and build it is from.
  - id: build-logs
    level: lean
    match: { path: /*/deployments/:id/events }
    drop: [id, serial, date, deploymentId, info, payload: [id, serial, date, deploymentId, info: [name, entrypoint]]]
    except: [info: [readyState, step]]
