# The Gmail API.
# https://developers.google.com/workspace/gmail/api/reference/rest
# Headers stay whole: they are items of a list, and no built-in rule removes an item. To get fewer, ask for
# `format=metadata` with `metadataHeaders`.
version: 1
name: gmail
hosts: [gmail.googleapis.com, www.googleapis.com]
openTls: false

shapes:
  # A part's own headers stay too, since they give its character set.
  part: [partId, parts.<part>]
  unset: [filename, parts.<unset>]
  listed-message: [historyId, sizeEstimate, payload.<part>]

rules:
  # Gmail sends no links or pictures.
  - id: noise
    match: { path: /gmail/** }

  # The `historyId` of the message or thread that was asked for stays: a sync starts from it.
  - id: messages
    level: lean
    match:
      path: [/gmail/v1/users/:user/messages/:id, /gmail/v1/users/:user/threads/**, /gmail/v1/users/:user/drafts/:id]
      shape: [{ threadId: "*", payload.mimeType: "*" }, { messages.threadId: "*", messages.payload.mimeType: "*" }]
    expect: [payload, "message*.payload", threads]
    drop: [payload.<part>, "message*.<listed-message>", threads.historyId]
    dropNull: [payload.<unset>, "message*.payload.<unset>"]

  - id: labels
    level: lean
    match: { path: /gmail/v1/users/:user/labels }
    expect: labels.name
    dropDefault: { labels.messageListVisibility: show, labels.labelListVisibility: labelShow }
