# https://learn.microsoft.com/en-us/graph/api/overview
version: 1
name: msgraph
hosts: [graph.microsoft.com, graph.microsoft.us]
basePaths: [/v1.0, /beta]
links: ['@odata\.nextLink', '@odata\.deltaLink']

shapes:
  # Each of these lists what is cut. `@odata.type` always stays, since SDKs choose a class by it.
  hints: ['@odata\.context', '@microsoft\.graph\.tips', 'value.*@odata\.context']
  message: ['@odata\.etag', changeKey, conversationIndex, createdDateTime, lastModifiedDateTime,
    isDeliveryReceiptRequested, isReadReceiptRequested, inferenceClassification]
  event: ['@odata\.etag', changeKey, iCalUId, uid, transactionId, allowNewTimeProposals, hideAttendees,
    "location*": [uniqueId, uniqueIdType]]
  file: ['@odata\.etag', cTag, fileSystemInfo, folder.view, sharepointIds, parentReference.sharepointIds]
  # Members that are null, "" or {} on most resources. Lists stay even when empty.
  unset: ["*Id", "*DateTime", "*Url", "*Name", "*Phone", "*Location", preferredLanguage, jobTitle, onlineMeeting,
    recurrence, summary, subject, policyViolation, eventDetail, channelIdentity, from.application, from.device,
    "location*": [address, coordinates]]

rules:
  # Etags stay at this level: Planner refuses an update without one.
  - id: noise
    drop: <hints>

  - id: content
    match: { path: [/**/content, /**/contentStream, /**/$value, /**/%24value] }
    raw: true

  - id: mail
    level: lean
    match: { path: [/**/messages, /**/messages/:id] }
    expect: [receivedDateTime, value.receivedDateTime]
    drop: [<hints>, <message>, value: [<message>, parentFolderId]]

  - id: chat-messages
    level: lean
    match:
      path: [/**/chats/:chat/messages, /**/chats/:chat/messages/:id, /**/channels/:channel/messages,
        /**/channels/:channel/messages/:id, /**/messages/:id/replies]
    expect: [messageType, value.messageType]
    drop: [<hints>, etag, value: [etag, locale]]
    dropEmpty: [<unset>, value.<unset>]

  - id: events
    level: lean
    match: { path: [/**/events, /**/events/:id, /**/events/:id/instances, /**/calendarView, /**/calendarview] }
    expect: [isAllDay, value.isAllDay]
    drop: [<hints>, <event>, value.<event>]
    dropEmpty: [<unset>, value.<unset>]

  - id: files
    level: lean
    match: { path: [/**/children, /**/items/:id, /**/root/search(*, /**/root/delta, /**/recent, /**/sharedWithMe] }
    expect: [fileSystemInfo, value.fileSystemInfo]
    drop: [<hints>, <file>, value: [<file>, eTag]]

  - id: users
    level: lean
    match: { path: [/me, /users, /users/:id, /groups/:id/members] }
    expect: [userPrincipalName, value.userPrincipalName]
    drop: <hints>
    dropEmpty: [<unset>, value.<unset>]
