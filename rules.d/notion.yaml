# Notion's API.
# https://developers.notion.com/reference/intro
# Users choose the keys of `properties`, so no path here uses `**`: a column may well be called "color" or "icon".
version: 1
name: notion
hosts: [api.notion.com]
basePaths: [/v1]

shapes:
  # Each of these lists what is cut. An uploaded picture is a signed link that lasts an hour. An emoji stays.
  pictures: [cover.file, icon: [file, custom_emoji.url]]
  person: [object, avatar_url]
  run: [mention.user.<person>]
  value: [title.<run>, rich_text.<run>, people.<person>, created_by.<person>, last_edited_by.<person>,
    rollup.array.<value>]
  page: [<pictures>, title.<run>, description.<run>, created_by.<person>, last_edited_by.<person>,
    "properties.*.<value>"]
  block: ["*.rich_text.<run>", "*.caption.<run>", table_row.cells.<run>, callout.<pictures>, created_by, last_edited_by]
  # In a run of rich text, `text` holds `plain_text` and `href` again. It is the form that a write takes, so it stays
  # in the read of one page or block.
  value-text: [title.text, rich_text.text, rollup.array.<value-text>]
  block-text: ["*.rich_text.text", "*.caption.text", table_row.cells.text]
  # A property's `id` stays: it is how to read the rest of a relation that says `has_more`. Its `type` is the name of
  # the key beside it.
  row: [<page>, cover, title.text, description.text, created_by, last_edited_by, "*parent.type",
    "properties.*": [<value-text>, type, formula.type, rollup.type, rollup.array.type, files.type]]
  # A group of statuses cannot be written, so nothing takes its id.
  found: [<row>, created_time, properties.*.status.groups.id]
  unset-run: [href, text.link, annotations]
  unset: [public_url, cover, icon, callout.icon, title.<unset-run>, description.<unset-run>, "*.rich_text.<unset-run>",
    "*.caption.<unset-run>", table_row.cells.<unset-run>,
    "properties.*": [title.<unset-run>, rich_text.<unset-run>, rollup.array.*.<unset-run>, date.end, date.time_zone]]
  undescribed: ["properties.*": [description, "*.options.description"]]

# Styling carries meaning: struck-out text is withdrawn, and a red block is a warning. So only plain styling goes.
defaults:
  plain-run: { type: text, annotations.bold: false, annotations.italic: false, annotations.strikethrough: false,
    annotations.underline: false, annotations.code: false, annotations.color: default }
  plain-value: [title.<plain-run>, rich_text.<plain-run>,
    { select.color: default, multi_select.color: default, status.color: default, "*.options.color": default }]
  plain-page: [title.<plain-run>, description.<plain-run>, "properties.*.<plain-value>",
    "properties.*.rollup.array.<plain-value>", { is_locked: false }]
  plain-block: ["*.rich_text.<plain-run>", "*.caption.<plain-run>", table_row.cells.<plain-run>, { "*.color": default }]

rules:
  - id: noise
    drop:
      - "properties.*": [people.avatar_url, created_by.avatar_url, last_edited_by.avatar_url]
      - "results.properties.*": [people.avatar_url, created_by.avatar_url, last_edited_by.avatar_url]

  - id: search
    level: lean
    match: { method: POST, path: /search, shape: { object: list, type: "page_or_data*" }, declared: true }
    expect: results.last_edited_time
    drop: [request_id, results.<found>]
    dropDefault: [results.<plain-page>]
    dropEmpty: [results: [<unset>, <undescribed>], page_or_data*]

  # Every row's parent is the database that was asked, unless that is a wiki, whose pages nest.
  - id: query
    level: lean
    match:
      method: POST
      path: [/databases/:id/query, /data_sources/:id/query]
      tool: ["*post*database*query", "*query*data*source", "*query*database", "*QUERY_DATABASE"]
      shape: { object: list, results.object: page }
    expect: results.properties
    drop: [request_id, results: [<row>, parent.database_id, parent.data_source_id]]
    dropDefault: [results.<plain-page>]
    dropEmpty: [results.<unset>, results.parent, page_or_data*]

  - id: page
    level: lean
    match:
      path: [/pages/:id, /databases/:id, /data_sources/:id]
      shape: { object: [page, database, data_source], last_edited_time: "*", parent.type: "*" }
      declared: true
    expect: last_edited_time
    drop: [request_id, <page>]
    dropDefault: [<plain-page>]
    dropEmpty: [<unset>, <undescribed>]

  - id: blocks
    level: lean
    match:
      path: [/blocks/:id, /blocks/:id/children]
      shape: [{ object: list, results.object: block }, { object: block, has_children: "*" }]
      declared: true
    expect: [has_children, results.has_children]
    # A list of children holds only blocks, and their parent is the block that was asked.
    drop: [request_id, <block>, results: [<block>, <block-text>, object, parent, created_time, last_edited_time]]
    dropDefault: [<plain-block>, results.<plain-block>, { results.archived: false, results.in_trash: false }]
    dropEmpty: [<unset>, results.<unset>, block]

  - id: comments
    level: lean
    match: { path: /comments/**, shape: { object: list, results.object: comment, results.discussion_id: "*" },
      declared: true }
    expect: [discussion_id, results.discussion_id]
    drop: [request_id, rich_text.<run>, results: [rich_text: [<run>, text], object, created_by.object, parent.type,
      display_name.type]]
    dropDefault: [rich_text.<plain-run>, results.rich_text.<plain-run>]
    dropEmpty: [rich_text.<unset-run>, results.rich_text.<unset-run>]

  # Notion's MCP server answers a write with the whole page or block, which the caller has just edited.
  - id: written
    level: lean
    match:
      tool: ["*post-page", "*patch-page", "*move-page", "*update-a-block", "*delete-a-block", "*create-a-data*",
        "*update-a-data*", "*post_page", "*patch_page", "*move_page", "*update_a_block", "*delete_a_block",
        "*create_a_data*", "*update_a_data*"]
      shape: { object: [page, block, database, data_source] }
    expect: last_edited_time
    drop: [request_id, <row>, <block>, <block-text>, created_time, last_edited_time]
    dropDefault: [<plain-page>, <plain-block>]
    dropEmpty: [<unset>, <undescribed>]

  # Users, and the items of one long property.
  - id: lists
    level: lean
    match:
      path: [/users, /pages/:page/properties/:id]
      shape: { object: list, type: [user, property_item], results.object: [user, property_item] }
      declared: true
    expect: results.object
    drop: [request_id, results: [<person>, <value>, <value-text>]]
    dropDefault: [results.<plain-value>]
    dropEmpty: [results: [title.<unset-run>, rich_text.<unset-run>]]
