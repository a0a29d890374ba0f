# Asana's REST API. https://developers.asana.com/reference/rest-api-reference
version: 1
name: asana
hosts: app.asana.com
openTls: false
basePaths: /api/1.0
links: next_page.uri
fieldParams: [opt_fields, opt_expand]

shapes:
  pictures: [data: [photo, "*.photo"]]
  # Where the key already says what kind of thing it holds.
  implied-types: [assignee*.resource_type, followers.resource_type, members.resource_type, owner.resource_type,
    "*_by.resource_type", projects.resource_type, tags.resource_type, team.resource_type, workspace*.resource_type,
    organization.resource_type, memberships.*.resource_type]
  # A task repeats the definition of each of its custom fields, which /custom_fields/:gid has in full. The options
  # stay, since setting the field takes the `gid` of one.
  field-definition: [created_by, description, resource_type, is_global_to_workspace, has_notifications_enabled,
    representation_type, privacy_setting, default_access_level, "*enum_*.resource_type"]

defaults:
  field: { enabled: true, is_formula_field: false, is_value_read_only: false, "*enum_*.enabled": true,
    "*enum_*.color": none }
  resource: [custom_fields.<field>, custom_field_settings.custom_field.<field>,
    { default_view: list, liked: false, assignee_status: inbox }]

rules:
  - id: noise
    drop: <pictures>
    except: data.details

  # `hearts` is the old name of `likes`, and `previews` renders the links in a comment.
  - id: resources
    level: lean
    match: { path: /**, shape: { data.gid: "*", data.permalink_url: "https://app.asana.com/*" } }
    drop:
      - <pictures>
      - data: [<implied-types>, hearted, hearts, num_hearts, is_editable, previews, custom_fields.<field-definition>,
          current_status: [html_text, author.resource_type], custom_field_settings: [project, parent, resource_type,
          custom_field: [created_by, resource_type, enum_options.resource_type]]]
      # The same request with `offset` added.
      - next_page.path
    dropDefault: [data.<resource>]
    dropNull: data.**
    dropEmpty: [data: [likes, custom_fields: [multi_enum_values, people_value, reference_value]]]
    # In a story or an event, a null is a value that was cleared.
    except: [data: [assignee.gid, due_on, external, details, change, old_*, new_*]]
