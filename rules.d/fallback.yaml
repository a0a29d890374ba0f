# Serves `lean` for APIs that have no pack. It cuts what is empty, and what is noise by a convention that is common
# among APIs. Everything else stays, and so do `false` and `0`.
version: 1
name: fallback

shapes:
  # Cut always.
  pictures: ["avatar_url*", "avatarUrl*", avatar_template, avatar_hash, avatarHash, "gravatar*", "favicon*", blurhash,
    blur_hash, thumbnail_width, thumbnail_height, thumbnail: [width, height], "*ImageScaled", media_details.sizes,
    sprites: [versions, other], account.emojis, "*srcset", backdrop_path, profile_path, logo_path, images: ["fixed_*",
    "downsized*", "*_still", resolutions]]
  styling: ["*_text_color", "*_background_color", "profile_*_color", "*css_class", "*cssClass", class_list]
  # Text that stands beside it in another form. A bare `html` or `body_html` may be the only copy, and stays.
  renderings: [_highlightResult, _snippetResult, "rendered.*.html", summary.html, comments: [html_body, plain_body],
    embed_html, embedHtml, card.html, "yoast_head*", "*name_normalized"]
  hypermedia: ["@context", '@odata\.context', '*@odata\.navigationLink', '*@odata\.associationLink', __deferred, _links,
    _expandable, subresource_uris]
  # `available_markets` is some 180 country codes, repeated on every track and album of a music catalogue.
  bookkeeping: [etag, _etag, '@odata\.etag', _rankingInfo, "*trackingParams", analytics_response_payload,
    analytics: [onload, onclick, onsent], verification: [signature, payload], available_markets]

  # Cut where the value is a URL. `image`, `image_url` and `photo` are often what was asked for, and stay.
  pictureLinks: ["*avatar*", "*avatar*.*", icon, "*_icon", "*icon_url*", "*iconUrl*", iconLink, "thumb*", "*_thumb*",
    thumbnail.*, logo, "*logo_url", "*logoUrl", "*banner*", header, header_static, "*background_image*",
    "*backgroundImage*", "profile_image*", profile_image.*, "profileImage*", "profile_pic*", "*_tiny", "*_small",
    "*_medium", "*_xl", artworkUrl30, artworkUrl60, emojis.*, logos.href, social_image, profile: [img, "image*"],
    user: ["image*", "photo*", "picture*"]]
  apiLinks: [self, selfLink, self_link, self_url, selfUrl, "*s_url", following_url, starred_url, "*_collection_link",
    relationships.*.links: ["*", "*.href"], links: ["*s", "*s.href", approve.href, decline.href, merge.href,
    activity.href, diffstat.href]]

  # What is left of a set of HAL links. With some servers, `self` is a resource's only identifier.
  usefulLinks: [first, last, self.href, "*.title", "*html*", "*web*", "*download*", "*content*", alternate, base, clone,
    checkout, dashboard, enclosure]
  # What is left of a person or a repository that is embedded in something else.
  person: ["*id", "*name*", "*mail*", "*phone*", login, handle, acct, slug, key, type, kind, title, label, summary, url,
    html_url, web_url, uri, link, "*date", "*time", user, application, data, value, text, role, status, state, active,
    "*bot", "*verified", raw, given, family, "*affiliation*", company, links.html]
  repository: [id, "*name", owner, private, fork, url, html_url, clone_url, ssh_url, default_branch]

  # Never cut, even when null.
  signals: [id, name, title, url, status, state, error]
  paging: ["next*", "*_next", prev, "prev_*", "previous*", "*cursor*", "*page_token", "*pageToken", "*nextLink",
    "*deltaLink", "continu*", after, before, paging, pagination]
  # Users choose these keys, so a name in them says nothing.
  userMaps: [metadata, "*_metadata", labels, annotations, custom_fields, customFields, records.fields, env, variables,
    headers, "*dependencies", "*schema", schemas, definitions, $defs]
  # These look plural without being links to a sub-collection.
  pageLinks: ["*ss_url", "*us_url", "*https_url", "*hls_url", "*sms_url", "*docs_url", "*details_url", "*results_url",
    "*logs_url", "*artifacts_url", "*jwks_url", "*news_url", "*maps_url", "*terms_url", links: [docs, details, news,
    "download*", "*ss", "*us"]]

rules:
  - id: noise
    level: lean
    ignoreCase: true
    drop:
      - "**": [<pictures>, <styling>, <renderings>, <hypermedia>, <bookkeeping>]
      # Near the root, these may be the results themselves.
      - "*.**": [icons, thumbnails]
      - "*.*.**": [images: [width, height], links.self]
    # An empty list is an answer ("no labels", "no results"), and stays.
    dropNull: "**"
    dropEmpty: ["**": [links, links.*, avatars, extra, extras, options, settings, attributes, properties]]
    dropLinks: ["**": [<pictureLinks>, <apiLinks>], "*.*.**.images.url"]
    narrow:
      "**.author": <person>
      "**.committer": <person>
      "**.owner": <person>
      "**.creator": <person>
      "**.assignee": <person>
      "**.assignees": <person>
      "**.reporter": <person>
      "**.updated_by": <person>
      "**.created_by": <person>
      "**.createdBy": <person>
      "**.lastModifiedBy": <person>
      "**.merged_by": <person>
      "**.closed_by": <person>
      "**.head.repo": <repository>
      "**.base.repo": <repository>
    except: [<signals>, "*.<signals>", "**": [<paging>, <userMaps>, <pageLinks>, _links.<usefulLinks>]]
