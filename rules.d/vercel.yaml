# Vercel's REST API. https://vercel.com/docs/rest-api/reference
version: 1
name: vercel
hosts: api.vercel.com
openTls: false

shapes:
  pictures: [avatar, creator.avatar, user.avatar, teams.avatar, team.avatar, members.avatar]
  # Users may add keys to `meta`. These are Vercel's own, and say again which repository the commit is in.
  git-details: [git*CommitOrg, git*CommitRepo, git*CommitRepoId, git*RepoId, git*RepoOwnerType, git*RepoVisibility,
    git*Deployment, git*Host, git*CommitVerification, git*CommitAuthorEmail, bitbucket*Uuid, repoPushedAt,
    lambdaRuntimeStats]
  deployment: [meta.<git-details>, creator: [avatar, githubLogin], oidcTokenClaims, attribution, plan, createdIn,
    deploymentHostname, previewCommentsEnabled, automaticAliases, isIn*BuildsQueue, bootedAt, initReadyAt,
    originCacheRegion, ttyBuildLogs, buildArtifactUrls, alwaysRefuseToBuild, isFirstBranchDeployment]
  # What a project says of its latest deployments. /deployments/:id has the rest.
  deployment-ref: [id, url, alias, target, ready*, createdAt, "*Error", checks*, creator.username,
    meta: ["*CommitRef", "*CommitSha", "*CommitMessage", "*CommitAuthorName"]]
  # `permissions` is what the caller may do, in some 200 lists.
  project: [permissions, defaultResourceConfig, dismissedToasts, "*UpdatedBy", concurrencyBucketName, features,
    gitComments, gitProviderOptions, productionDeploymentsFastLane, link: [gitCredentialId, createdAt, updatedAt],
    env: [value, createdBy, updatedBy, createdAt, updatedAt, configurationId, vsmValue]]
  # What a list of projects leaves to the read of one.
  listed-project: [<project>, env, crons, resourceConfig, speedInsights, webAnalytics, analytics, oidcTokenConfig,
    deploymentExpiration, security, customEnvironments, dataCache, lastAliasRequest, autoExposeSystemEnvs,
    autoAssignCustomDomains, directoryListing, gitLFS, sourceFilesOutsideRootDirectory, link.deployHooks,
    protectionBypass, internalRoutes, ipBuckets, enable*Feedback, customerSupportCodeVisibility, skewProtection*]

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
    drop: [<pictures>, user: [dismissedToasts, featureBlocks, remoteCaching], "**.billing.invoiceItems",
      envs: [vsmValue, lastEditedByDisplayName], records: [slug, created, updated]]
    dropNull: "**"
    except: [pagination, "**.target"]

  # A null `target` means a preview.
  - id: deployments
    level: lean
    match:
      path: [/*/deployments, /*/deployments/:id, /*/now/deployments, /*/now/deployments/:id]
      shape:
        - { deployments.uid: dpl_*, deployments.inspectorUrl: "*" }
        - { id: dpl_*, ownerId: "*", readyState: "*" }
    drop: [<deployment>, deployments: [<deployment>, projectSettings, creator.uid], build.env, env, routes, images,
      lambdas.output]
    dropNull: "**"
    except: [pagination, target, deployments.target]

  - id: projects
    level: lean
    match:
      path: [/*/projects, /*/projects/:id]
      shape:
        - { projects.id: prj_*, projects.latestDeployments: "*" }
        - { id: prj_*, latestDeployments: "*" }
    drop: [<project>, projects.<listed-project>]
    dropNull: "**"
    narrow:
      "**.latestDeployments": <deployment-ref>
      "**.targets.*": <deployment-ref>
      "**.alias.deployment": [id, url]
    except: pagination

  # Every line of a build's log repeats which deployment and build it is from.
  - id: build-logs
    level: lean
    match: { path: /*/deployments/:id/events }
    drop: [id, serial, date, deploymentId, info, payload: [id, serial, date, deploymentId, info: [name, entrypoint]]]
    except: [info: [readyState, step]]
