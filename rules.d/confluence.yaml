# Confluence Cloud and Data Center.
# https://developer.atlassian.com/cloud/confluence/rest/v2/
# https://developer.atlassian.com/cloud/confluence/rest/v1/
version: 1
name: confluence
# Jira shares these hosts, so every rule is scoped by path. The leading `**` is /wiki, /ex/confluence/:cloud on
# api.atlassian.com, or a Data Center's context path. `_links.next` is relative, so there is no link to rewrite.
hosts: ["*.atlassian.net", "*.jira.com", api.atlassian.com, "*.atlassian-us-gov-mod.net", "*.atlassian-us-gov.net",
  api.atlassian-us-gov-mod.com]
namedBy: { words: [atlassian], paths: ["/**/rest/api/**", "/**/wiki/api/v2/**"] }

shapes:
  pictures: ["**": [profilePicture, iconCssClass]]
  noise: [<pictures>, "**._expandable"]
  user-content: ["**": [properties, value]]
  # What /child and /descendant answer with.
  child-types: [_expandable: [page, comment, attachment]]
  user: [accountId, username, userKey, displayName, email]

defaults:
  ordinary-user: { type: known, accountType: atlassian, accountStatus: active, isExternalCollaborator: false,
    isGuest: false }

rules:
  - id: noise
    match:
      path: &everywhere [/**/wiki/rest/api/**, /**/wiki/api/v2/**, /ex/confluence/:cloud/rest/api/**,
        /**/rest/api/content/**, /**/rest/api/space/**, /**/rest/api/search]
      shape: &content
        - { title: "*", status: "*", _links.webui: "*", _links.tinyui: "*" }
        - { results.title: "*", results._links.webui: "*" }
        - { cqlQuery: "*", results.content._links.webui: "*" }
    drop: <noise>
    # Unless they are expanded, these links are all that names a space's home page, a page's space or a comment's page.
    except: [<user-content>, <child-types>, profilePicture, "**._expandable": [homepage, space, container]]

  - id: raw-content
    match:
      path: [/**/rest/api/content/:id/child/attachment/:file/download, /**/rest/api/content/:id/property/**,
        /**/rest/api/space/:key/property/**, /**/wiki/api/v2/**/properties/**]
    raw: true

  # What pages, comments, attachments, spaces and search results hold depends on `expand` and `body-format`, so this
  # names what goes and not what stays.
  - id: content
    level: lean
    match: { path: *everywhere, shape: *content }
    expect: [_links, results]
    drop: [<noise>, searchDuration, "**": [friendlyWhen, friendlyLastModified, macroRenderedOutput, ncsStepVersion,
      syncRev, syncRevSource, confRev, contentTypeModified]]
    dropDefault: [{ results.version.minorEdit: false }, "**.by.<ordinary-user>", "**.createdBy.<ordinary-user>",
      "**.ownedBy.<ordinary-user>"]
    # Of `_links`, the cursor, `base`, `webui` and `download` are how a reader gets anywhere, and they stay.
    dropAlways:
      - <pictures>
      - "**": [_links: [self, tinyui, collection, edit*], ancestors._expandable, body.**._expandable,
          version.**._expandable, history.**._expandable]
    dropEmpty: ["**": [version.message, lastOwnerId, sourceTemplateEntityId, breadcrumbs, mediaTypeDescription, subtype,
      parentType, position, body, embeddedContent, restrictions, childTypes, icon]]
    except: [<user-content>, <child-types>, "**._expandable.homepage"]
    narrow:
      "**.by": <user>
      "**.createdBy": <user>
      "**.ownedBy": <user>
