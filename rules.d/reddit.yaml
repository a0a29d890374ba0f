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
  # One listing can mix posts, comments, subreddits, messages and "more" stubs, so one shape serves them all. It says
  # what stays, because a post has over a hundred fields, and most are switches for Reddit's own apps. What an author, a
  # moderator or the reader can set is under `defaults`, and so stays wherever it was set.
  thing: [kind, data: [<comment>, <post>, <subreddit>, <message>]]
  comment: [id, parent_id, author, body, score, created_utc, depth, distinguished, is_submitter, count, children,
    score_hidden, author_flair_text, <removal>, replies: [kind, data: [after, children: [kind, data.<comment>]]]]
  post: [name, title, selftext, url, permalink, subreddit, num_comments, upvote_ratio, link_flair_text, is_self,
    over_18, spoiler, locked, archived, sr_detail, poll_data, gallery_data, "media_metadata.*.s",
    media.reddit_video.fallback_url, crosspost_parent_list: [id, subreddit, author, title, selftext, url, permalink],
    edited, stickied, link_id, link_title, link_permalink, num_reports, user_reports, mod_reports, approved_by,
    link_flair_template_id]
  switches: [saved, hidden, pinned, quarantine, contest_mode, hide_score, is_original_content, collapsed,
    ignore_reports, spam, removed, approved, author_is_blocked, user_is_banned, user_is_muted, user_is_moderator,
    user_is_subscriber, restrict_commenting]
  unchosen: [likes, suggested_sort]
  removal: [removed_by_category, removal_reason, mod_reason_title, mod_note, banned_by, collapsed_reason]
  subreddit: [display_name, public_description, subscribers, active_user_count, over18]
  message: [subject, dest, new, context, was_comment, first_message_name]
  unset: ["**.data": [replies, distinguished, selftext, link_flair_text, <removal>, media, num_reports,
    active_user_count, user_reports, mod_reports, approved_by, author_flair_text, link_flair_template_id,
    "user_is_*"], "**.replies.data.after"]

defaults:
  untouched: { <switches>: false, <unchosen>: null, send_replies: true, controversiality: 0, gilded: 0,
    subreddit_type: public, submission_type: any }
  reply: { edited: false, stickied: false, locked: false }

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
    keep: [kind, data: [after, before, dist, children.<thing>], json: [errors, data.things.<thing>]]
    dropDefault: ["**.children.data.<untouched>", json.data.things.data.<untouched>,
      "**.replies.data.children.data.<reply>"]
    dropEmpty: <unset>
