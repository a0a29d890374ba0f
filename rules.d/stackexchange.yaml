# The Stack Exchange API.
# https://api.stackexchange.com/docs
# A request's `filter` chooses fields by an opaque name, so these rules list what to cut and never what to keep.
version: 1
name: stackexchange
hosts: [api.stackexchange.com]
namedBy: { words: [stack_exchange, stackoverflow, stack_overflow] }

shapes:
  picture: [profile_image, "*icon_url", logo_url]
  # What `lean` cuts from a user who is embedded in something else.
  user: [account_id, accept_rate, link]

rules:
  # A picture is noise unless its owner is what was asked for.
  - id: noise
    drop: "items.*.**.<picture>"

  - id: posts
    level: lean
    match: { path: /**, shape: { quota_remaining: "*", items.owner: "*" } }
    expect: items
    drop:
      - "**": [<picture>, content_license, styling, owner.<user>, last_editor.<user>, "*user.<user>"]
      - items.collectives
    # A moderator, or an account that no longer exists, is worth knowing of.
    dropDefault: { "items.*.**.user_type": registered }
    narrow:
      "**.other_site": &site [name, site_url, api_site_parameter]
      items.site: *site
