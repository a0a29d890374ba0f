# Discord's HTTP API.
# https://discord.com/developers/docs/reference
# The site has the same hosts, so every rule names a path.
version: 1
name: discord
hosts: [discord.com, discordapp.com, canary.discord.com, ptb.discord.com]
openTls: false

shapes:
  # A picture is given as a hash, and each `proxy_*` is a cached copy of the link beside it.
  pictures: ["**": [avatar, banner, splash, discovery_splash, home_header, proxy_url, proxy_icon_url, waveform],
    "**.attachments.placeholder", "**.embeds.*.placeholder"]
  # How a profile is decorated.
  decoration: ["**": [icon, accent_color, banner_color, avatar_decoration_data, collectibles, display_name_styles, clan,
    primary_guild]]
  user: [id, username, global_name, bot, system]
  # Quotas, and the old names of fields that stay.
  guild: [max_*_users, max_members, max_presences, embed_enabled, embed_channel_id, region, emojis.version,
    stickers: [asset, version]]
  # An edit replaces a message's embeds, so only what Discord added to them goes.
  message: [nonce, position, reactions.count_details, attachments: [placeholder_version, content_scan_version],
    embeds: [content_scan_version, "*": [width, height, placeholder_version]],
    thread: [total_message_sent, member_ids_preview, thread_metadata.archive_timestamp], referenced_message.<message>,
    message_snapshots.message.<message>]
  message-unset: [attachments, embeds, components, mentions, mention_roles, reactions.burst_colors, thread.rtc_region,
    referenced_message.<message-unset>]

defaults:
  channel: { bitrate: 64000, user_limit: 0, video_quality_mode: 1, default_thread_rate_limit_per_user: 0,
    default_forum_layout: 0, default_tag_setting: match_some }
  own-message: [thread.<channel>, { tts: false, thread.rate_limit_per_user: 0, embeds.*.flags: 0,
    reactions.burst_count: 0, reactions.burst_me: false, reactions.me_burst: false }]
  whole-message: [<own-message>, referenced_message.<own-message>]

rules:
  - id: noise
    match: { path: /api/** }
    drop: ["*.<pictures>", attachments: [proxy_url, placeholder, waveform]]

  # Guilds, channels, members and roles.
  - id: resources
    level: lean
    match: { path: /api/** }
    drop: [<pictures>, <decoration>, <guild>]
    dropDefault: { "**.public_flags": 0, "**.user.flags": 0, premium_progress_bar_enabled: false,
      system_channel_flags: 0, emojis.require_colons: true,
      "**.colors": { primary_color: 0, secondary_color: null, tertiary_color: null } }
    dropNull: "**"
    # In the audit log, a null is a value that was cleared.
    except: ["**": [changes, components]]

  - id: guilds
    level: lean
    match: { path: /api/**/users/:user/guilds }
    drop: [<pictures>, <decoration>]
    dropEmpty: features

  - id: channels
    level: lean
    match: { path: /api/**/guilds/:guild/channels }
    drop: <decoration>
    dropDefault: [<channel>]
    dropEmpty: "*"

  - id: messages
    level: lean
    match:
      path: [/api/**/channels/:channel/messages/**, /api/**/channels/:channel/pins, /api/**/messages/search]
      shape: { channel_id: "*", mention_everyone: "*", author.username: "*" }
    expect: [mention_everyone, messages.mention_everyone, items.message]
    drop: [<pictures>, <decoration>, <message>, messages.<message>, items.message.<message>]
    dropDefault: [<whole-message>, messages.<whole-message>, items.message.<whole-message>]
    # A reply whose `referenced_message` is null answers a message that was deleted.
    dropNull: ["**": [edited_timestamp, global_name, emoji.id]]
    dropEmpty: [<message-unset>, messages.<message-unset>, items.message.<message-unset>]
    # An edit replaces the components too, and a container's `accent_color` says what an embed's `color` does.
    except: "**.components.*"
    narrow:
      author: <user>
      "**.referenced_message.author": <user>
      "message*.author": <user>
      "**.mentions": <user>
      "**.interaction*.user": <user>
      "**.application": [id, name]
