# Figma's REST API.
# https://developers.figma.com/docs/rest-api/
version: 1
name: figma
hosts: [api.figma.com, api.figma-gov.com]
openTls: false
links: [pagination.next_page, pagination.prev_page]

shapes:
  pictures: [thumbnailUrl, "*": [thumbnail_url, user.img_url, reactions.user.img_url],
    "meta.*": [thumbnail_url, user.img_url], meta.user.img_url]
  # Designers name component properties and plugin data, so these shapes follow `children` and do not use `**`.
  # Figma works these out from what stays. `background` and `backgroundColor` are the old forms of `fills`.
  layer: [absoluteRenderBounds, background, backgroundColor, layoutVersion, overrides,
    style: [fontPostScriptName, lineHeightPercent], children.<layer>]
  # Outlines come only with `geometry=paths`, but a saved document no longer shows how it was asked for.
  outlines: [fillGeometry, strokeGeometry, relativeTransform, size, children.<outlines>]
  unset: [fills, strokes, effects, interactions, characterStyleOverrides, styleOverrideTable, fillOverrideTable,
    boundVariables, componentProperties.*.boundVariables, flowStartingPoints, prototypeStartNodeID, exportSettings,
    layoutGrids, exposedInstances, style.opentypeFlags, "componentPropert*.*.preferredValues", children.<unset>]
  file-unset: [document.<unset>, "component*.*": [description, documentationLinks], styles.*.description]

defaults:
  node:
    scrollBehavior: SCROLLS
    blendMode: PASS_THROUGH
    constraints: { vertical: TOP, horizontal: LEFT }
    strokeAlign: INSIDE
    strokeJoin: MITER
    strokeCap: NONE
    strokeMiterAngle: 28.96
    complexStrokeProperties: { strokeType: BASIC }
    cornerSmoothing: 0
    preserveRatio: false
    isExposedInstance: false
    uniformScaleFactor: 1
    lineIndentations: [0]
    prototypeDevice: { type: NONE, rotation: NONE }
    fills.blendMode: NORMAL
    strokes.blendMode: NORMAL
    effects.blendMode: NORMAL
    effects.showShadowBehindNode: false
    style.textAutoResize: NONE
    style.lineHeightUnit: INTRINSIC_%

rules:
  - id: noise
    drop: <pictures>

  # Comments, versions, projects, and a library's components and styles.
  - id: resources
    level: lean
    drop: [<pictures>, "meta.*": [sort_position, containing_frame.backgroundColor]]
    dropNull: [comments.*, versions.*, "meta.*.description*"]

  - id: file
    level: lean
    match:
      path: &files [/v1/files/:key, /v1/files/:key/nodes]
      shape: [{ document.type: DOCUMENT, schemaVersion: "*" }, { nodes.*.document.type: "*", lastModified: "*" }]
    drop: [thumbnailUrl, document: [<layer>, <outlines>], nodes.*.document: [<layer>, <outlines>]]
    <<: &file
      expect: [document, nodes]
      dropDefault: ["**.document.<node>", "**.children.<node>"]
      dropEmpty: [<file-unset>, nodes.*.<file-unset>]
      # A page has no `fills`.
      except: document.children.backgroundColor

  - id: file-with-geometry
    level: lean
    match: { path: *files, query: { geometry: paths } }
    drop: [thumbnailUrl, document.<layer>, nodes.*.document.<layer>]
    <<: *file
