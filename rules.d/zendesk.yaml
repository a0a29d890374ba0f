# Zendesk Support and Help Center. https://developer.zendesk.com/api-reference/
version: 1
name: zendesk
hosts: "*.zendesk.com"
openTls: false
links: [next_page, previous_page, links: [next, prev], after_url, before_url]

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
  ticket: [raw_subject, fields, encoded_id, generated_timestamp, allow_channelback, allow_attachments,
    from_messaging_channel, sharing_agreement_ids]
  ticket-lists: [collaborator_ids, follower_ids, email_cc_ids, followup_ids, via.source, via.source.*]
  user: [photo, authenticity_token, iana_time_zone, locale_id, shared, shared_agent, shared_phone_number, report_csv,
    only_private_comments, moderator]
  # `name` is an article's `title` again.
  article: [name, source_locale, outdated_locales, permission_group_id, user_segment_ids]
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
        comments: [metadata.system, audit_id, attachments: [width, height, malware_access_override]]
        audit*: [<origin>, events.audit_id]
        # A `raw_` field is the text beside it, before its placeholders are filled in.
        ticket_f*: [raw_*, "*_options.raw_name"]
        view*: [raw_title, execution: [fields, custom_fields, group, sort, columns: [filterable, sortable, url]]]
        # A ticket takes an option's `value`. The read of one field, form or view has all that editing it takes.
        ticket_fields: [custom_field_options.id, collapsed_for_agents, removable, created_at,
          custom_statuses: [end_user_*, created_at, updated_at]]
        ticket_forms: [end_user_conditions, restricted_brand_ids]
        views: execution
        macro*: raw_title
        trigger*: raw_title
        automation*: raw_title
    dropLinks: <own-links>
    dropNull: "**"
    dropEmpty: ["*": [<ticket-lists>, user_fields, organization_fields, metadata.*, metadata, attachments,
      events.attachments, content_tag_ids]]
    narrow:
      activities.user: &person [id, name, email]
      activities.actor: *person
    # These nulls are answers: that nobody has a ticket, that a user may see every ticket, that a field was cleared.
    except: [<paging>, "*": [assignee_id, group_id, priority, ticket_restriction, two_factor_auth_enabled,
      custom_object_fields], audit*.events: [value, previous_value]]

  # Here a result has no id, and its `url` is the page itself.
  - id: unified-search
    match: { path: /api/v2/guide/search }
