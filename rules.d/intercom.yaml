# Intercom's REST API. https://developers.intercom.com/docs/references/introduction
version: 1
name: intercom
hosts: [api.intercom.io, api.eu.intercom.io, api.au.intercom.io]
openTls: false

shapes:
  # A contact names its tags, notes and companies by id, each with a link to the API.
  reference-links: [url, data.url]
  contact-links: [avatar, tags.<reference-links>, notes.<reference-links>, companies.<reference-links>,
    opted_*.<reference-links>]
  contact: [<contact-links>, workspace_id, app_id, "*_sdk_version", location: [type, continent_code],
    social_profiles.type, tags: [type, data.type], notes: [type, data.type], companies: [type, data.type],
    opted_*.type, segments.type, user_agent_data,
    location_data: [type, continent_code, latitude, longitude]]
  part: [type, notified_at, updated_at, author.avatar, email_message_metadata: [message_id]]
  conversation: [contacts: [type, contacts.type], teammates.type, topics: [type, total_count], sla_applied.type,
    linked_objects: [type, total_count],
    tags: [type, tags: [type, applied_at, applied_by]], first_contact_reply: [type, url],
    statistics.type, conversation_parts: [type, conversation_parts.<part>],
    ticket_parts: [type, ticket_parts.<part>],
    # A ticket carries the whole definition of its type. The states stay, since an update takes the id of one.
    ticket_type: [ticket_type_attributes, icon, workspace_id, created_at, updated_at]]
  unused: [custom_attributes, plan, social_profiles, social_profiles.data, opted_*, opted_*.data, location,
    source.attachments, topics, topics.topics, teammates, teammates.admins, segments, segments.segments,
    "*_parts.*_parts": [attachments, tags, metadata, event_details]]

rules:
  - id: noise
    drop: [<contact-links>, data.<contact-links>, admins.avatar]

  - id: resources
    level: lean
    match:
      path: /**
      shape: [{ type: conversation.list }, { type: conversation, conversation_parts.type: "*" },
        { type: contact, workspace_id: "*" }, { data.type: contact, data.workspace_id: "*" }]
    # Before version 2, a list is named after what it holds.
    drop: &drop [<contact>, data.<contact>, users.<contact>, contacts.<contact>, companies.<contact>, <conversation>,
      conversations.<conversation>, tickets.<conversation>, admins.avatar]
    dropDefault: &defaults { "**.opted_*.has_more": false, "**.opted_*.total_count": 0 }
    dropNull: "**"
    dropEmpty: &empty [<unused>, "*.<unused>"]
    # A null assignee is how a conversation says that nobody has it, and in a log a null is a value that was cleared.
    except: &except [pages, activity_logs.metadata, "**": ["*_assignee_id", custom_attributes.*, ticket_attributes.*]]

  - id: searches
    level: lean
    match: { method: POST, path: [/contacts/search, /conversations/search, /tickets/search, /companies/list] }
    drop: *drop
    dropDefault: *defaults
    dropNull: "**"
    dropEmpty: *empty
    except: *except
