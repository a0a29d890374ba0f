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
    primary_guild, public_flags, colors]]
  user: [id, username, global_name, bot, system]
  # Quotas, and the switches of Discord's own screens.
  guild: [max_*_users, max_members, max_presences, premium_progress_bar_enabled, system_channel_flags, embed_enabled,
    embed_channel_id, region, inventory_settings, emojis: [require_colons, version], stickers: [asset, version]]
  message: [tts, nonce, position, reactions: [count_details, "burst_*", me_burst], attachments: [placeholder_version,
    content_scan_version], embeds: [content_scan_version, "*": [width, height, placeholder_version, flags,
    icon_url], color], thread: [bitrate, user_limit, rtc_region, rate_limit_per_user, total_message_sent,
    member_ids_preview, thread_metadata: [archive_timestamp, auto_archive_duration]], referenced_message.<message>,
    message_snapshots.message.<message>]
  message-unset: [attachments, embeds, components, mentions, mention_roles, referenced_message.<message-unset>]

rules:
  - id: noise
    match: { path: /api/** }
    drop: ["*.<pictures>", attachments: [proxy_url, placeholder, waveform]]

  # Guilds, channels, members and roles.
  - id: resources
    level: lean
    match: { path: /api/** }
    drop: [<pictures>, <decoration>, <guild>, "**.user.flags"]
    dropNull: "**"
    # In the audit log, a null is a value that was cleared.
    except: "**.changes"

  - id: guilds
    level: lean
    match: { path: /api/**/users/:user/guilds }
    drop: [<pictures>, <decoration>, features]

  # One channel, read by its id, keeps its settings for voice and for forums.
  - id: channels
    level: lean
    match: { path: /api/**/guilds/:guild/channels }
    drop: [<decoration>, bitrate, user_limit, rtc_region, video_quality_mode, theme_color, icon_emoji, default_*]
    dropEmpty: "*"

  - id: messages
    level: lean
    match:
      path: [/api/**/channels/:channel/messages/**, /api/**/channels/:channel/pins, /api/**/messages/search]
      shape: { channel_id: "*", mention_everyone: "*", author.username: "*" }
    expect: [mention_everyone, messages.mention_everyone, items.message]
    drop: [<pictures>, <decoration>, <message>, messages.<message>, items.message.<message>]
    # A reply whose `referenced_message` is null answers a message that was deleted.
    dropNull: ["**": [edited_timestamp, global_name, emoji.id]]
    dropEmpty: [<message-unset>, messages.<message-unset>, items.message.<message-unset>]
    narrow:
      author: <user>
      "**.referenced_message.author": <user>
      "message*.author": <user>
      "**.mentions": <user>
      "**.interaction*.user": <user>
      "**.application": [id, name]
