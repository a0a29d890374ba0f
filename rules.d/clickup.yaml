# ClickUp's REST API. https://developer.clickup.com/reference
version: 1
name: clickup
hosts: api.clickup.com
openTls: false

shapes:
  pictures: ["**": [profilePicture, avatar, attachments.thumbnail_*]]
  # `text_content` is the `description` without its formatting, and `project` is the old name of `folder`.
  task: [text_content, project, orderindex, permission_level, status: [id, orderindex], priority: [id, orderindex],
    sharing: [public_fields, seo_optimized, token], tags: [tag_fg, tag_bg, creator], list.access, folder.access,
    attachments: [url_w_*, parent_id, version, source, orientation, email_data],
    checklists: [task_id, date_created, orderindex, creator, items: [orderindex, date_created]],
    # A dropdown's value is the `id` or the `orderindex` of an option, so the options stay.
    custom_fields: [date_created, hide_from_guests, value_richtext, type_config: [new_drop_down, sorting, default]]]
  # The colours of people, statuses and options.
  styling: ["**": [color, initials]]
  # A task takes a status by its name, and the list is in order.
  statuses: ["**.statuses": [id, orderindex, status_group]]

rules:
  - id: noise
    drop: <pictures>

  # `comment` is `comment_text` in formatted pieces. The files in it are found nowhere else.
  - id: resources
    level: lean
    drop: [<pictures>, <styling>, <statuses>, "**": [editor_token, features.priorities.priorities], comments.comment,
      spaces.features, folders.lists: [space, orderindex, permission_level]]
    dropNull: "**"
    except: [comments.comment: [attachment.url, image.url]]

  - id: tasks
    level: lean
    match:
      path: [/api/v2/task/:id, /api/v2/list/:id/task, /api/v2/team/:id/task, /api/v2/view/:id/task]
      shape: [{ url: &link "https://app.clickup.com/t/*", status.orderindex: "*" },
        { tasks.url: *link, tasks.status.orderindex: "*" }]
    drop: [<pictures>, <styling>, <task>, tasks: [<task>, watchers], subtasks: [<task>, watchers]]
    dropNull: "**"
    dropEmpty: ["**": [group_assignees, locations, type_config]]
