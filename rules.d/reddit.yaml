# Reddit's API, and the `.json` form of its pages.
# https://www.reddit.com/dev/api
version: 1
name: reddit
hosts: [oauth.reddit.com, api.reddit.com, www.reddit.com, old.reddit.com, reddit.com]
sortFields: { controversial: data.controversiality }

shapes:
  # Each `*_html` renders the Markdown beside it, and each `*_richtext` the flair's text.
  display:
    - "**.data": [selftext_html, body_html, description_html, public_description_html, submit_text_html, content_html,
        "*_flair_richtext", thumbnail, preview.images: [resolutions, variants], "media_metadata.*.p",
        "*media_embed.content", "*media.oembed.html", "*_img", community_icon, banner_background_image,
        mobile_banner_image, all_awardings.**: ["resized_*icons", "*icon_url"]]
  # One listing can mix posts, comments, subreddits and messages, so one list serves them all: second names for what
  # stays, the workings of Reddit's own apps and advertising, and what the reader may do.
  chaff: [created, ups, downs, domain, subreddit_id, subreddit_name_prefixed, subreddit_subscribers,
    display_name_prefixed, author_fullname, url_overridden_by_dest, "secure_media*", media_embed, preview, post_hint,
    "thumbnail_*", "*_flair_type", "*_flair_css_class", "*_flair_*_color", author_flair_template_id, author_premium,
    author_patreon_flair, "*whitelist_status", wls, pwls, brand_safe, no_follow, rte_mode, clicked, visited, "can_*",
    is_crosspostable, is_reddit_media_domain, is_robot_indexable, is_video, allow_live_comments, all_awardings,
    awarders, gildings, "*_size", "banner_*"]
  # A reply is in the thread of the comment above it, and its `name` is its kind and id.
  thread: [name, permalink, link_id, subreddit]
  switches: [saved, hidden, pinned, quarantine, contest_mode, hide_score, is_original_content, collapsed,
    ignore_reports, spam, removed, approved, author_is_blocked, user_is_banned, user_is_muted, user_is_moderator,
    user_is_subscriber, restrict_commenting, is_meta, media_only, is_created_from_ads_ui]
  unchosen: [likes, suggested_sort]
  unset: ["**.children.data": [replies, selftext, user_reports, mod_reports, treatment_tags], json.data.things.data.replies]

defaults:
  untouched: { <switches>: false, <unchosen>: null, send_replies: true, controversiality: 0, gilded: 0,
    num_crossposts: 0, total_awards_received: 0, subreddit_type: public, submission_type: any }
  reply: { edited: false, stickied: false, locked: false, archived: false }

rules:
  - id: noise
    drop: <display>

  # Users, a subreddit's details, wiki pages and moderation logs. `features` lists the experiments that a user is in,
  # and `created` repeats `created_utc`.
  - id: things
    level: lean
    drop: [<display>, "**": [features, "seen_*", "*_img", "snoovatar_*", "*_size"], site_rules_flow,
      rules.description_html, "**.data": [created, mobile_embeds, resources_html]]
    dropNull: "**.data.*"
    except: [data.after, data.before]

  - id: listings
    level: lean
    match: { path: /**, shape: { kind: Listing, data.children.kind: [t1, t3, t4, t5, more] }, declared: true }
    expect:
      - data.children.data: [num_comments, link_id, subscribers, was_comment]
      - json.data.things.data.body
    drop: [<display>, data.modhash, "**": [children.data.<chaff>, crosspost_parent_list.<chaff>,
      replies.data: [modhash, children.data.<thread>]], json.data.things.data.<chaff>]
    dropDefault: ["**.children.data.<untouched>", json.data.things.data.<untouched>,
      "**.replies.data.children.data.<reply>"]
    dropNull: ["**": [children.data.*, crosspost_parent_list.*, replies.data.*], json.data.things.data.*]
    dropEmpty: <unset>
