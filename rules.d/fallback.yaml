# Serves `lean` for APIs that have no pack. It knows conventions, never one API: a name is listed here only if it means
# noise wherever it is used. Everything else stays, and so do `false` and `0`.
version: 1
name: fallback

shapes:
  # An empty list is an answer ("no labels", "no results"), and lists have plural names. So these are the keys that do
  # not end in "s".
  singular:
    [
      "*a",
      "*b",
      "*c",
      "*d",
      "*e",
      "*f",
      "*g",
      "*h",
      "*i",
      "*j",
      "*k",
      "*l",
      "*m",
      "*n",
      "*o",
      "*p",
      "*q",
      "*r",
      "*t",
      "*u",
      "*v",
      "*w",
      "*x",
      "*y",
      "*z",
      "*1",
      "*2",
      "*3",
    ]
  pictures:
    [
      avatar,
      avatars,
      "avatar_*",
      "avatarUrl*",
      "*_avatar",
      "*avatar_url",
      "*avatarUrl",
      "gravatar*",
      icons,
      "*icon_url",
      "*iconUrl",
      "favicon*",
      thumbnail,
      thumbnails,
      "thumbnail_*",
      "thumbnailUrl*",
      thumbnailLink,
      "profile_image*",
      "profile_banner*",
      "profile_background*",
      blurhash,
    ]
  bookkeeping: [etag, '@odata\.etag', '@odata\.context', node_id, managedFields, _expandable]
  renderings: [_highlightResult, _snippetResult]
  paging:
    [
      "next*",
      "*_next",
      "prev",
      "previous*",
      "*cursor*",
      "*page_token",
      "*pageToken",
      "*nextLink",
      "*deltaLink",
      "continu*",
      after,
      before,
      paging,
      pagination,
    ]
  userMaps: [labels, annotations, tags, env, variables, headers]

rules:
  - id: noise
    level: lean
    ignoreCase: true
    drop:
      - "**": [<pictures>, <bookkeeping>, <renderings>]
    dropEmpty: "**.<singular>"
    dropLinks: ["**.*s_url"]
    except:
      - "**": [<paging>, <userMaps>, details_url, docs_url, "*status_url"]
