# The YouTube Data API.
# https://developers.google.com/youtube/v3/docs
# Other Google APIs share the host, so every rule names a path. `part` chooses the sections of a resource, and none of
# them is ever cut whole.
version: 1
name: youtube
hosts: [www.googleapis.com, youtube.googleapis.com]

shapes:
  # `publishTime` repeats `publishedAt`, and `favoriteCount` is always 0. An item's `etag` stays, since an update
  # takes it.
  bookkeeping:
    - etag
    - items: [kind, snippet.publishTime, statistics.favoriteCount]
    - "**": [thumbnails, authorProfileImageUrl, authorChannelUrl, topLevelComment.kind, comments.kind]

defaults:
  comment: { "**.canRate": true, "**.viewerRating": none }

rules:
  # Thumbnails stay at this level, since scripts download them.
  - id: noise
    match: { path: /youtube/v3/** }
    drop: [items.snippet.localized, "**.authorProfileImageUrl"]

  # `localized` repeats the title and description, unless `hl` asks for a translation.
  - id: translated
    match: { path: /youtube/v3/**, query: { hl: "*" } }
    drop: "**.authorProfileImageUrl"

  - id: resources
    level: lean
    match: { path: /youtube/v3/**, shape: { kind: "youtube#*ListResponse" }, declared: true }
    expect: items.etag
    drop: [<bookkeeping>, items.snippet.localized]
    dropDefault: [<comment>]
    dropEmpty: items.contentDetails.contentRating

  # A search result only points at a resource, and cannot be written.
  - id: search
    level: lean
    match:
      path: /youtube/v3/search
      shape: { kind: "youtube#searchListResponse", items.id.kind: "*" }
      declared: true
    expect: items.etag
    drop: [<bookkeeping>, items.etag]

  - id: translated-resources
    level: lean
    match: { path: /youtube/v3/**, query: { hl: "*" } }
    expect: items.etag
    drop: <bookkeeping>
    dropDefault: [<comment>]
