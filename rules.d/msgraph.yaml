# Microsoft Graph: mail, calendars, files, Teams and the directory.
# https://learn.microsoft.com/en-us/graph/api/overview
version: 1
name: msgraph
hosts: [graph.microsoft.com, graph.microsoft.us, dod-graph.microsoft.us, microsoftgraph.chinacloudapi.cn,
  graph.svc.sovcloud.fr, graph.svc.sovcloud.de, graph.svc.sovcloud.sg]
basePaths: [/v1.0, /beta]
links: ['@odata\.nextLink', '@odata\.deltaLink']
namedBy: { words: [microsoft, outlook, ms365, m365, onedrive, sharepoint] }

shapes:
  # Each of these lists what is cut. `@odata.type` always stays, since SDKs choose a class by it.
  hints: ['@odata\.context', '@microsoft\.graph\.tips', 'value.*@odata\.context']
  # A write takes the etag, which stays. `changeKey` is the same again, as is the `@odata.etag` beside a file's `eTag`.
  message: [changeKey, conversationIndex, createdDateTime, lastModifiedDateTime]
  event: [changeKey, 'calendar@odata\.*', "location*": [uniqueId, uniqueIdType]]
  file: ['@odata\.etag', parentReference.sharepointIds]
  # A listed file's signed download link is often longer than all the rest of it. `/content` gives the same bytes.
  listed-file: [<file>, '@microsoft\.graph\.downloadUrl', isAuthoritative]
  directory: [securityIdentifier, renewedDateTime, assignedPlans, provisionedPlans]
  empty-lists: ["*ProvisioningErrors", infoCatalogs, creationOptions, resourceBehaviorOptions,
    resourceProvisioningOptions, messageHistory, "location*": [address, coordinates]]
  # Users choose these keys: a list's columns, a plan's assignments, an extension's values. In an audit log's
  # `modifiedProperties`, a null is a value that was cleared.
  user-content: ["**": [fields, assignments, extensions, customSecurityAttributes, modifiedProperties]]

defaults:
  mail: { is*ReceiptRequested: false, inferenceClassification: focused }
  meeting: { allowNewTimeProposals: true, hideAttendees: false }
  folder: { folder.view: { viewType: thumbnails, sortBy: name, sortOrder: ascending } }

rules:
  - id: noise
    drop: <hints>

  - id: content
    match: { path: [/**/content, /**/contentStream, /**/$value, /**/%24value] }
    raw: true

  # Graph sends every property of a type, and those not set are null.
  - id: resources
    level: lean
    drop: [<hints>, changeKey, value: [changeKey, <directory>]]
    <<: &unset
      dropNull: "**"
      dropEmpty: [<empty-lists>, value.<empty-lists>]
      except: <user-content>

  # In a list of changes, a null is a property that was cleared.
  - id: changes
    level: lean
    match: { path: [/**/delta*, /**/microsoft.graph.delta*, /users/delta*, /users/microsoft.graph.delta*,
      /**/events/delta*] }
    drop: [<hints>, value.changeKey]

  - id: mail
    level: lean
    match:
      path: [/**/messages, /**/messages/:id]
      shape:
        - { conversationIndex: "*", receivedDateTime: "*" }
        - { value.conversationIndex: "*", value.receivedDateTime: "*" }
    expect: [receivedDateTime, value.receivedDateTime]
    drop: [<hints>, <message>, value.<message>]
    dropDefault: [<mail>, value.<mail>]
    dropEmpty: [value: [bccRecipients, replyTo, is*ReceiptRequested]]

  - id: chat-messages
    level: lean
    match:
      path: [/**/chats/:chat/messages, /**/chats/:chat/messages/:id, /**/channels/:channel/messages,
        /**/channels/:channel/messages/:id, /**/messages/:id/replies]
    expect: [messageType, value.messageType]
    drop: [<hints>, value.locale]
    <<: *unset

  - id: events
    level: lean
    match:
      path: [/**/events, /**/events/:id, /**/events/:id/instances, /**/calendarView, /**/calendarview]
      shape: [{ iCalUId: "*", isAllDay: "*" }, { value.iCalUId: "*", value.isAllDay: "*" }]
    expect: [isAllDay, value.isAllDay]
    drop: [<hints>, <event>, value: [<event>, uid, createdDateTime]]
    dropDefault: [<meeting>, value.<meeting>, { value.responseRequested: true }]
    <<: *unset

  - id: files
    level: lean
    match:
      path: [/**/children, /**/items/:id, /**/root, /**/search(*, /**/root/delta*, /**/items/:id/delta*, /**/recent,
        /**/sharedWithMe, /**/driveItem]
    expect: [fileSystemInfo, value.fileSystemInfo, value.parentReference.driveId]
    drop: [<hints>, <file>, value.<listed-file>]
    dropDefault: [<folder>, value.<folder>]

  - id: users
    level: lean
    match: { path: [/me, /users, /users/:id, /groups/:id/members] }
    expect: [userPrincipalName, value.userPrincipalName]
    drop: [<hints>, value.<directory>]
    <<: *unset
