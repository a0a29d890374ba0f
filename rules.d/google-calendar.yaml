# The Google Calendar API.
# https://developers.google.com/workspace/calendar/api/v3/reference
# Other Google APIs share the host, so every rule names a path.
version: 1
name: google-calendar
hosts: [www.googleapis.com]

rules:
  # The only pictures are the icons of attachments and conferences, which an add-on sets and an update replaces.
  - id: noise
    match: { path: /calendar/v3/** }

  # An update replaces the whole event, and takes its `etag` and `sequence`.
  - id: events
    level: lean
    match:
      path: [/calendar/v3/calendars/:calendar/events/**]
      shape: { kind: ["calendar#events", "calendar#event"] }
      declared: true
    expect: [start, items.start, items.originalStartTime]
    drop: [items: [kind, created]]
    dropDefault: { items.sequence: 0, items.reminders: { useDefault: true } }

  - id: calendars
    level: lean
    match: { path: /calendar/v3/users/me/calendarList, shape: { kind: "calendar#calendarList" }, declared: true }
    expect: items.accessRole
    drop: [items: [kind, conferenceProperties]]

  # Some MCP servers return the items of that list alone.
  - id: listed-events
    level: lean
    match: { shape: { kind: "calendar#event", id: "*" }, declared: true, list: true }
    drop: [kind, created]
    dropDefault: { sequence: 0, reminders: { useDefault: true } }

  # https://github.com/nspady/google-calendar-mcp, whose updates take only the fields that change.
  - id: server-events
    level: lean
    match:
      tool: ["*list-events", "*search-events"]
      shape: { totalCount: "*", events.htmlLink: "https://*.google.com/calendar/*" }
    drop: [events: [created, attachments.iconLink, conferenceData.conferenceSolution.iconUri]]
    dropDefault: { events.sequence: 0, events.reminders: { useDefault: true }, events.eventType: default }
