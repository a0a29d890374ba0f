# What a user's rule cuts by saying `fallback: true`, and what `rules learn` takes for noise: what is empty, and what is
# noise by a convention that is common among APIs. That is a guess, so no built-in rule uses it. Everything else stays,
# and so do `false` and `0`. No object is narrowed, because a key such as `owner` may hold the very thing that was asked for.
version: 1
name: fallback

shapes:
  # Cut always.
  pictures: ["avatar_url*", "avatarUrl*", avatar_template, avatar_hash, avatarHash, gravatar_id, gravatar_hash,
    favicon.data, blurhash, blur_hash, thumbnail_width, thumbnail_height, thumbnail: [width, height], "*ImageScaled",
    media_details.sizes, sprites: [versions, other], account.emojis, "*srcset", backdrop_path, cast.profile_path,
    crew.profile_path, logo_path, images: ["fixed_*", "downsized*", "*_still", resolutions]]
  colours: ["*_text_color", "*_background_color", "profile_*_color"]
  # Text that stands beside it in another form. A bare `html` or `body_html` may be the only copy, and stays.
  renderings: [_highlightResult, _snippetResult, "rendered.*.html", summary.html, comments: [html_body, plain_body],
    embed_html, embedHtml, card.html, "yoast_head*", "*name_normalized"]
  # A HAL link to one other resource may be the only handle on it, and stays. Links to sub-collections and to
  # documentation go.
  hypermedia: ["@context", '@odata\.context', '*@odata\.navigationLink', '*@odata\.associationLink', __deferred,
    _expandable, subresource_uris, _links: ["*s", profile, documentation, describedby, about, collection, "wp:*",
    "*-history", "*-version", "*.targetHints", "*.hints", "*.embeddable"]]
  # A write may have to send an etag back, so it stays, except where a part of an Azure resource repeats that of the
  # whole.
  bookkeeping: [properties.*.etag, _rankingInfo, "*trackingParams", analytics_response_payload,
    analytics: [onload, onclick, onsent], commit.verification: [signature, payload]]

  # Cut where the value is a URL. `image`, `image_url` and `photo` are often what was asked for, and stay.
  pictureLinks: ["*avatar*", "*avatar*.*", "favicon*", icon, "*_icon", "*icon_url*", "*iconUrl*", iconLink, header,
    header_static, "*background_image*", "*backgroundImage*", "profile_image*", profile_image.*, "profileImage*",
    "profile_pic*", "picture_*", cover_small, cover_medium, cover_xl, "*image_tiny", "*image_small", "*image_medium",
    artworkUrl30, artworkUrl60, social_image, logo, profile: [img, "image*"], user: ["image*", "photo*", "picture*"],
    "album*.images.url", "artist*.images.url"]
  # At the root, these are the resource's own: a video's still, a story's discussion page, a parcel's labels.
  embeddedLinks: ["thumb*", "*_thumb*", thumbnail.*, "*logo_url", "*logoUrl", logos.href, "*banner*", emojis.*,
    comments_url, labels_url]
  # Links to sub-collections, by name: a plural alone proves nothing, since `metrics_url` may be where to send them.
  # `self` stays, because it may be a resource's only identifier, or what the next call takes.
  apiLinks: [followers_url, following_url, followings_url, starred_url, subscribers_url, subscriptions_url,
    stargazers_url, contributors_url, collaborators_url, organizations_url, members_url, teams_url, repos_url,
    gists_url, received_events_url, commits_url, branches_url, tags_url, forks_url, languages_url, likes_url,
    "*_collection_link", relationships: ["*s.links": ["*", "*.href"], "*.links": [self, self.href]],
    links: [followers, following, comments, likes]]

  # Never cut, even when null.
  signals: [id, name, title, url, status, state, error]
  paging: ["next*", "*_next", prev, "prev_*", "previous*", "*cursor*", "*page_token", "*pageToken", "*nextLink",
    "*deltaLink", "continu*", after, before, paging, pagination]
  # Users choose these keys, so a name in them says nothing.
  userMaps: [metadata, "*_metadata", labels, annotations, custom_fields, customFields, records.fields, env, variables,
    headers, "*dependencies", "*schema", schemas, definitions, $defs, rows, _source]
  # In a record of a change, a null is a value that was cleared. In a brand, the pictures and colours are the data.
  subjects: [changes, diff, "old_val*", "new_val*", oldValue, newValue, branding, theme]
  # Below a wrapper, as at the root, these may be the results.
  wrappedPictures: [data: [icons, thumbnails], result: [icons, thumbnails]]
  # A GraphQL response holds only what was selected.
  selections: [data: [viewer, "**.edges", "**.nodes"]]
  # These look plural without being links to a sub-collection.
  usefulLinks: ["*ss", "*us", details, "*download*", "*content*", "*s.title", items, results, files, logs, artifacts]

rules:
  - id: noise
    level: lean
    ignoreCase: true
    drop:
      - "**": [<pictures>, "*css_class", "*cssClass", <renderings>, <hypermedia>, <bookkeeping>]
      # At the root, these may be what was asked for. `available_markets` is some 180 country codes, repeated on every
      # track and album of a music catalogue.
      - "*.**": [icons, thumbnails, <colours>, available_markets]
      - "*.*.**": [images: [width, height]]
    # An empty list is an answer ("no labels", "no results"), and stays.
    dropNull: "**"
    dropEmpty: ["**": [links, links.*, _links, avatars, extra, extras, options, settings, attributes, properties]]
    dropLinks: ["**": [<pictureLinks>, <apiLinks>], "*.**.<embeddedLinks>"]
    except: [<signals>, "*.<signals>", <selections>, <wrappedPictures>, "**": [<paging>, <userMaps>, <subjects>,
      _links.<usefulLinks>]]
