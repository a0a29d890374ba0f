# The Google Docs API.
# https://developers.google.com/workspace/docs/api/reference/rest/v1/documents
version: 1
name: google-docs
hosts: [docs.googleapis.com]
openTls: false
namedBy: { words: [docs, gdocs, google] }

shapes:
  # A length of nothing has a unit and no magnitude.
  lengths: [indentStart, indentEnd, indentFirstLine, spaceAbove, spaceBelow]

defaults:
  paragraph:
    direction: LEFT_TO_RIGHT
    alignment: START
    lineSpacing: 100
    spacingMode: COLLAPSE_LISTS
    keepLinesTogether: false
    keepWithNext: false
    pageBreakBefore: false
    shading: { backgroundColor: {} }
    border*: { color: {}, width: { unit: PT }, padding: { unit: PT }, dashStyle: SOLID }
    <lengths>: { unit: PT }
  cell: { backgroundColor: {}, contentAlignment: TOP, padding*: { magnitude: 5, unit: PT } }
  page:
    background: { color: {} }
    pageNumberStart: 1
    margin*: { magnitude: 72, unit: PT }
    marginHeader: { magnitude: 36, unit: PT }
    marginFooter: { magnitude: 36, unit: PT }
  section: { columnSeparatorStyle: NONE, contentDirection: LEFT_TO_RIGHT, sectionType: CONTINUOUS }

rules:
  - id: noise

  # A text's style holds only what someone chose, and red or underlined text means something, so it stays whole. So do
  # the indexes, which every edit takes.
  - id: document
    level: lean
    match:
      path: /v1/documents/:id
      shape: [{ documentId: "*", body.content.endIndex: "*" }, { documentId: "*", tabs.documentTab: "*" }]
    expect: [body.content, tabs.documentTab]
    drop:
      # An edit names a cell by its row and column, and its text by the indexes of its `content`.
      - "**.tableRows": [startIndex, endIndex, tableCells: [startIndex, endIndex]]
      # The API cannot set these.
      - "**": [bullet.textStyle, positioning, embeddedObject: [embeddedObjectBorder, "margin*"]]
    dropDefault:
      - "**.paragraphStyle.<paragraph>"
      - "**.tableCellStyle.<cell>"
      - "**.documentStyle.<page>"
      - "**.sectionStyle.<section>"
      - { "**.minRowHeight": { unit: PT }, "**.nestingLevels.startNumber": 1 }
    dropEmpty: ["**": [textStyle, tableRowStyle, sectionStyle, cropProperties]]
    # Users name their ranges, and a suggestion may be about nothing but style.
    except: ["**": [namedRanges, "suggested*Changes"]]
    # A level with a `glyphType` is numbered, and one with a `glyphSymbol` has bullets. The rest comes from a preset.
    narrow: { "**.nestingLevels": [glyphType, glyphSymbol] }
