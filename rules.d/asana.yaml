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
  # A task repeats the definition of each of its custom fields. /custom_fields/:gid has it, with the options.
  field-definition: [enum_options, created_by, description, resource_type, precision, enabled, is_*,
    has_notifications_enabled, representation_type, privacy_setting, default_access_level,
    "*enum_value*": [color, enabled, resource_type]]

rules:
  - id: noise
    drop: <pictures>
    except: data.details

  # `hearts` is the old name of `likes`, and `assignee_status` gave way to `assignee_section`.
  - id: resources
    level: lean
    match: { path: /**, shape: { data.gid: "*", data.permalink_url: "https://app.asana.com/*" } }
    drop:
      - <pictures>
      # How Asana's own screens show a project or a comment.
      - data: [default_view, icon, is_editable, previews]
      - data: [<implied-types>, hearted, hearts, num_hearts, liked, likes, assignee_status, "*_access_level_for_*",
          custom_fields.<field-definition>, current_status: [html_text, author.resource_type],
          custom_field_settings: [project, parent, resource_type, custom_field: [created_by, resource_type,
          enum_options: [color, resource_type]]]]
      # The same request with `offset` added.
      - next_page.path
    dropNull: data.**
    dropEmpty: [data.custom_fields: [multi_enum_values, people_value, reference_value]]
    except: [data: [assignee.gid, due_on, external, details]]
