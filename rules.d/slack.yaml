# Slack's Web API. It reports errors with status 200, and its SDKs send reads by POST.
# https://docs.slack.dev/reference/methods
version: 1
name: slack
hosts: [slack.com, www.slack.com, slack-gov.com]
basePaths: [/api]

shapes:
  pictures:
    - "**":
        - profile: ["image_*", avatar_hash, status_emoji_display_info]
        - user_profile: ["image_*", avatar_hash]
        - bot_profile.icons
        - files: <thumbnails>
    - file.<thumbnails>
    - items.file.<thumbnails>
    - files.matches.<thumbnails>
    - messages.icons.image_*
  thumbnails: ["thumb_*", "deanimate*", preview_highlight]
  # Users choose the keys of the first two. An update replaces a message's blocks and attachments whole.
  whole: ["**": [metadata, profile.fields, blocks, attachments]]

  # Each of these lists what `lean` cuts. `is_private`, `is_im` and `is_mpim` say what kind of channel it is.
  channel: [name_normalized, unlinked, is_channel, is_group, properties: [tabs, tabz]]
  listed-channel: [<channel>, creator, created, updated, priority, topic: [creator, last_set],
    purpose: [creator, last_set]]
  user: [color, tz_label, profile: ["*_normalized", team, is_custom_image, status_text_canonical,
    huddle_state_expiration_ts]]
  listed-user: [<user>, tz_offset, updated]
  file: [timestamp, pretty_type, user_team, editable, media_display_type, original_w, original_h, edit_link,
    has_rich_preview]
  message: [source_team, client_msg_id, reply_users_count, files.<file>, root.<message>]
  unset: [parent_conversation, properties, profile.*, external_type, username]

defaults:
  ordinary-channel: { is_general: false, is_shared: false, is_org_shared: false, is_pending_ext_shared: false,
    pending_*: [], previous_names: [] }
  ordinary-user: { is_email_confirmed: true, who_can_share_contact_card: EVERYONE, profile.always_active: false }
  ordinary-member: [<ordinary-user>, { is_app_user: false, profile.status_expiration: 0,
    profile.huddle_state: default_unset }]
  ordinary-file: { display_as_bot: false, is_starred: false, lines_more: 0 }
  ordinary-message: [files.<ordinary-file>, { type: message, subscribed: false, bot_profile.deleted: false,
    user_profile.is_*restricted: false }]

rules:
  - id: noise
    drop: <pictures>
    except: [<whole>, "**": ["thumb_*_w", "thumb_*_h"]]

  - id: messages
    level: lean
    match:
      method: [GET, POST]
      path: [/conversations.history, /conversations.replies, /search.messages, /search.all, /pins.list, /reactions.list,
        /reactions.get]
      shape: [{ ok: "true", messages.ts: "*" }, { ok: "true", messages.matches.ts: "*" },
        { ok: "true", message.ts: "*" }]
    expect: [messages.ts, messages.matches, message.ts, items.message]
    drop: [<pictures>, "channel_actions_*", "message*.<message>", items.message.<message>, files.matches.<file>,
      messages.matches: [<message>, iid, "previous*.<message>", "next*.<message>"]]
    dropDefault: ["message*.<ordinary-message>", messages.root.<ordinary-message>, items.message.<ordinary-message>,
      messages.matches.<ordinary-message>, files.matches.<ordinary-file>,
      { messages.matches.channel.is_*shared: false }]
    narrow:
      "**.bot_profile": name
      "**.user_profile": [name, real_name, display_name]
      messages.matches.channel: [id, name, is_private, is_im, is_mpim]
    except: <whole>

  - id: channels
    level: lean
    match:
      method: [GET, POST]
      path: [/conversations.list, /conversations.info, /users.conversations]
      shape: [{ ok: "true", channels.is_archived: "*" }, { ok: "true", channel.is_archived: "*" }]
    expect: ["channel*": [is_archived, is_im]]
    drop: [<pictures>, channel.<channel>, channels.<listed-channel>]
    dropDefault: [channels.<ordinary-channel>]
    dropEmpty: ["channel*.<unset>", channels: [topic, topic.value, purpose, purpose.value]]

  - id: users
    level: lean
    match:
      method: [GET, POST]
      path: [/users.list, /users.info, /users.lookupByEmail, /users.profile.get]
      shape: [{ ok: "true", members.is_bot: "*" }, { ok: "true", user.is_bot: "*" },
        { ok: "true", profile.real_name_normalized: "*" }]
    expect: [members.profile, user.profile, users.profile, profile]
    drop: [<pictures>, cache_ts, "profile.*_normalized", user.<user>, users.<user>, members.<listed-user>]
    dropDefault: [user.<ordinary-user>, users.<ordinary-user>, members.<ordinary-member>]
    dropEmpty: "*.<unset>"

  - id: files
    level: lean
    match: { method: [GET, POST], path: [/files.list, /files.info, /search.files] }
    expect: [file.filetype, files.filetype, files.matches.filetype]
    drop: [<pictures>, content_highlight_*, file.<file>, files: [<file>, matches.<file>]]
    dropDefault: ["file*.<ordinary-file>", files.matches.<ordinary-file>]
    dropEmpty: ["file*.<unset>", files.matches.<unset>]
