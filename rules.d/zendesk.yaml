# Zendesk Support and Help Center. https://developer.zendesk.com/api-reference/
version: 1
name: zendesk
hosts: "*.zendesk.com"
openTls: false
links: [next_page, previous_page, links: [next, prev], after_url, before_url]
namedBy: { paths: [/api/v2/**] }

# Any response may carry other resources beside its own (`?include=users`), and a search's `results` mix them, so these
# rules go by the key that wraps a resource and not by the path.
shapes:
  # Each `url` here is the API's link to a resource whose `id` stands beside it.
  own-links: [ticket.url, tickets.url, request.url, requests.url, user.url, users.url, organization*.url, group*.url,
    results.url, article.url, articles.url, section*.url, categor*.url, post*.url, topic*.url, view*.url, macro*.url,
    trigger*.url, automation*.url, ticket_*.url, satisfaction_rating*.url, brand*.url, activities.url]
  attachment-copies: [url, mapped_content_url, thumbnails]
  comment-copies: [html_body, plain_body, attachments.<attachment-copies>]
  renderings: [comment.<comment-copies>, comments.<comment-copies>, audit*.events.<comment-copies>]
  # `fields` is the old name of `custom_fields`.
  ticket: [raw_subject, fields, encoded_id, generated_timestamp]
  ticket-lists: [collaborator_ids, follower_ids, email_cc_ids, followup_ids, sharing_agreement_ids, via.source,
    via.source.*]
  # `iana_time_zone` and `locale_id` are `time_zone` and `locale` again, and `name` is an article's `title`.
  user: [photo, authenticity_token, iana_time_zone, locale_id]
  article: [name]
  switches: [allow_channelback, from_messaging_channel, shared, shared_agent, shared_phone_number, report_csv,
    only_private_comments, moderator, collapsed_for_agents, attachments.malware_access_override]
  # The browser and the place on the map from which a change was made.
  origin: [metadata.system: [client, latitude, longitude, raw_email_identifier, json_email_identifier]]
  paging: [next_page, previous_page, meta, links.next, after_*, before_*]

rules:
  - id: noise
    match: { path: /api/v2/** }
    drop: [<renderings>, user.photo.thumbnails, users.photo.thumbnails]
    dropLinks: <own-links>

  - id: resources
    level: lean
    match:
      path: /api/v2/**
      shape: [{ ticket.url: &own "https://*.zendesk.com/api/v2/*" }, { tickets.url: *own }, { users.url: *own },
        { results.url: *own, results.result_type: "*" }, { comments.audit_id: "*", comments.plain_body: "*" }]
    drop:
      - <renderings>
      # The way back is in `meta.before_cursor`.
      - links: [prev, first, last]
      - ticket: <ticket>
        tickets: <ticket>
        request: <ticket>
        requests: <ticket>
        user: <user>
        users: <user>
        results: [<ticket>, <user>]
        article: <article>
        articles: <article>
        # The ticket's audits say from where each comment was sent.
        comments: [metadata.system, audit_id, attachments: [width, height]]
        audit*: [<origin>, events.audit_id]
        # These spell out the `columns`, `group_by` and `sort_by` beside them.
        view*.execution: [fields, custom_fields, group, sort, columns: [filterable, sortable, url]]
        # An update replaces a field's options and needs the `id` of each. Every `raw_` text stays too: it has the
        # placeholders that writing back the filled-in text would lose.
        ticket_fields: [removable, created_at, custom_statuses: [created_at, updated_at]]
    dropDefault: { "*.<switches>": false, "*.allow_attachments": true }
    dropLinks: <own-links>
    dropNull: "**"
    dropEmpty: ["*": [<ticket-lists>, user_fields, organization_fields, metadata.*, metadata, attachments,
      events.attachments, content_tag_ids, outdated_locales, restricted_brand_ids, end_user_conditions]]
    narrow:
      activities.user: &person [id, name, email]
      activities.actor: *person
    # These nulls are answers: that nobody has a ticket, that a user may see every ticket, that everyone may
    # see an article, that a field was cleared, that a trigger tests for a blank.
    except: [<paging>, "*": [assignee_id, group_id, priority, ticket_restriction, two_factor_auth_enabled,
      user_segment_id, custom_object_fields, conditions, actions], audit*.events: [value, previous_value]]

  # Here a result has no id, and its `url` is the page itself.
  - id: unified-search
    match: { path: /api/v2/guide/search }
