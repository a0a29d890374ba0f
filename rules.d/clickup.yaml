# ClickUp's REST API. https://developer.clickup.com/reference
version: 1
name: clickup
hosts: api.clickup.com
openTls: false

shapes:
  pictures: ["**": [profilePicture, avatar, attachments.thumbnail_*]]
  # `text_content` is the `description` without its formatting, and `project` is the old name of `folder`.
  task: [text_content, project, orderindex, permission_level, status: [id, orderindex, color],
    priority: [id, orderindex, color], tags.creator,
    attachments: [url_w_*, parent_id, version, source, orientation, email_data],
    checklists: [task_id, date_created, creator, items.date_created],
    # A dropdown's value is the `id` or the `orderindex` of an option, so the options stay.
    custom_fields: [date_created, value_richtext, type_config.new_drop_down]]
  # What stands in for a person's picture.
  monogram: [color, initials]
  monograms: ["**": [user.<monogram>, creator.<monogram>, "assignee*.<monogram>", assigned_by.<monogram>,
    watchers.<monogram>, members.<monogram>, owner.<monogram>, owners.<monogram>, invited_by.<monogram>]]
  # A task takes a status by its name, and the list is in order.
  statuses: ["**.statuses": [id, orderindex, status_group]]

defaults:
  settings:
    list.access: true
    folder.access: true
    sharing.seo_optimized: false
    sharing.public_fields: [assignees, priority, due_date, content, comments, attachments, customFields, subtasks, tags,
      checklists, coverimage]
    custom_fields.hide_from_guests: false
    custom_fields.type_config.sorting: manual
    custom_fields.type_config.default: 0

rules:
  - id: noise
    drop: <pictures>

  # A comment's formatted pieces stay: its mentions, links and files are found nowhere else.
  - id: resources
    level: lean
    drop: [<pictures>, <monograms>, <statuses>, "**": [editor_token, features.priorities.priorities],
      comments.comment.attributes.block-id, folders.lists: [space, orderindex, permission_level]]
    dropNull: "**"
    dropEmpty: comments.comment.attributes

  - id: tasks
    level: lean
    match:
      path: [/api/v2/task/:id, /api/v2/list/:id/task, /api/v2/team/:id/task, /api/v2/view/:id/task]
      shape: [{ url: &link "https://app.clickup.com/t/*", status.orderindex: "*" },
        { tasks.url: *link, tasks.status.orderindex: "*" }]
    drop: [<pictures>, <monograms>, <task>, tasks.<task>, subtasks.<task>]
    dropDefault: [<settings>, tasks.<settings>, subtasks.<settings>]
    dropNull: "**"
    dropEmpty: ["**": [group_assignees, locations, type_config]]
