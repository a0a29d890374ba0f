# Azure DevOps, with Azure DevOps Server and the output of `az repos`, `az boards` and `az pipelines`.
# https://learn.microsoft.com/rest/api/azure/devops/
version: 1
name: azure-devops
# The site shares these hosts, so every rule is scoped to /_apis.
hosts: [dev.azure.com, "*.dev.azure.com", "*.visualstudio.com"]
openTls: false
namedBy: { words: [az, ado, devops, wit], paths: /**/_apis/** }

shapes:
  pictures: ["**": [imageUrl, _links.avatar, _links.badge]]
  # Users choose the keys of these. A work item's relation and a signed download have nothing but their `url`.
  untouched: ["**": [variables, inputs, parameters, templateParameters, triggerInfo, consumerInputs, relations,
    attachments, gitSource, signedContent, _links: [web, html]]]
  # An embedded identity keeps `id`, which writes take, and its names. A work item's custom field may hold one too.
  identity-chaff: [url, descriptor, reviewerUrl]
  chaff: [<pictures>, "**": [_links, "*By.<identity-chaff>", "*For.<identity-chaff>", author.<identity-chaff>,
    owner.<identity-chaff>, reviewers.<identity-chaff>, approver.<identity-chaff>, fields.*.<identity-chaff>,
    fields.*.*Value.<identity-chaff>]]
  ref: [id, name]
  # The service's bookkeeping, and the parts of `System.AreaPath` and `System.IterationPath`.
  derived-fields: ['System\.Authorized*', 'System\.RevisedDate', 'System\.Watermark', 'System\.PersonId',
    'System\.*Level*', 'System\.NodeName', 'WEF_*_System\.ExtensionMarker']

defaults:
  settings: { appendCommitMessageToRunName: true, repository.isInMaintenance: false }

rules:
  - id: noise
    match:
      path: /**/_apis/**
      shape: &devops
        - { id: "*", url: &api ["http*/_apis/git/*", "http*/_apis/build*", "http*/_apis/wit/*",
            "http*/_apis/projects/*", "http*/_apis/pipelines/*", "http*/_apis/Release/*", "http*/_apis/test/*",
            "http*/_apis/policy/*", "http*/_apis/Graph/*"] }
        - { count: "*", value.url: *api }
        - { pullRequestId: "*", url: *api }
        - { commitId: "*", url: *api }
        - { descriptor: "*", url: *api }
        - { records.log.url: *api }
        - { queryType: "*", workItems.url: *api }
        - { count: "*", value.comments.commentType: "*" }
    drop: <pictures>
    except: <untouched>

  # These paths answer with a description of a file or, if `Accept` or `$format` says so, with the file itself.
  - id: items
    level: lean
    match: { path: /**/_apis/git/repositories/:repo/items/** }
    expect: [gitObjectType, value.gitObjectType]
    drop: [<chaff>, url, value.url]
  - id: raw-file
    match:
      path: [/**/_apis/git/repositories/:repo/items/**, /**/_apis/tfvc/items/**,
        /**/_apis/git/repositories/:repo/blobs/**, /**/_apis/**/*ttachments/:id/**, /**/_apis/resources/Containers/**,
        /**/_apis/sourceProviders/:provider/file*ontents, /**/_apis/distributedtask/securefiles/:id,
        /**/_apis/ExtensionManagement/**/Documents/**]
    raw: true
  - id: raw-artifact
    match: { path: /**/_apis/build/builds/:id/artifacts, query: { fileId: "*" } }
    raw: true

  # Elsewhere a `url` may be data, as a service connection's is.
  - id: any
    level: lean
    match: { path: /**/_apis/** }
    drop: [<chaff>, "**.project.url"]
    except: <untouched>

  # In these areas every `url` is a link to the API, and the id that it is made from stands beside it.
  - &resources
    id: resources
    level: lean
    match:
      # The service's own links spell some areas with a capital.
      path: [/**/_apis/git/**, /**/_apis/*uild/**, /**/_apis/pipelines/**, /**/_apis/wit/**, /**/_apis/work/**,
        /**/_apis/projects/**, /**/_apis/teams/**, /**/_apis/*elease/**, /**/_apis/test*/**, /**/_apis/policy/**,
        /**/_apis/*raph/**, /**/_apis/wiki/**]
      shape: *devops
    # A link from a work item takes an `artifactId`, and a search for test runs a build's `uri`.
    drop: [<chaff>, "**": [mergeId, codeReviewId, supportsIterations, plans, lastChangedBy,
      logsContainerUrl, webAccessUri, xmlForm, buildNumberRevision, changes.item.commitId,
      repository: [remoteUrl, sshUrl, size], fields.<derived-fields>], comments.renderedText,
      records: [changeId, lastModified, queueId, log.type]]
    dropDefault: [<settings>, value.<settings>]
    dropLinks: "**.url"
    # The command line prints every field of a type, so most are null.
    dropNull: ["*", "*.**"]
    dropEmpty: ["**": [properties, validationResults, usersLiked, variableGroups, triggerInfo, templateParameters]]
    # A pipeline's repository may be anywhere, so its address stays. A definition is saved whole, with its steps.
    except: [<untouched>, repository.url, value.repository.url, continuationToken, "**": [properties.*, process,
      deployPhases, definitionReference, configuration, settings]]
    narrow:
      "**.project": <ref>
      "**.projectReference": <ref>
      "**.definition": [<ref>, path, revision]
      "**.queue": [<ref>, pool: [<ref>, isHosted]]
      "**.releaseDefinition": <ref>
      "**.lastMerge*Commit": commitId

  - <<: *resources
    id: queries
    match: { method: POST, path: [/**/_apis/wit/wiql, /**/_apis/wit/workitemsbatch] }
