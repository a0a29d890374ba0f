# The Google Docs API.
# https://developers.google.com/workspace/docs/api/reference/rest/v1/documents
version: 1
name: google-docs
hosts: [docs.googleapis.com]
openTls: false

rules:
  # Styling stays at this level, because it is written back when a document is copied.
  - id: noise

  # Text, structure, links and emphasis stay, and so do the indexes, which every edit takes. Typography goes.
  - id: document
    level: lean
    match:
      path: /v1/documents/:id
      shape: [{ documentId: "*", body.content.endIndex: "*" }, { documentId: "*", tabs.documentTab: "*" }]
    expect: [body.content, tabs.documentTab]
    drop:
      - "**": [namedStyles, documentStyle, sectionStyle, tableStyle, bullet.textStyle, positioning]
      # An edit names a cell by its row and column, and its text by the indexes of its `content`.
      - "**.tableRows": [startIndex, endIndex, tableCells: [startIndex, endIndex]]
      - "**.embeddedObject": [embeddedObjectBorder, "margin*", size, imageProperties.cropProperties]
    dropEmpty: ["**": [textStyle, tableRowStyle]]
    # Users name their ranges, and a suggestion may be about nothing but style.
    except: ["**": [namedRanges, "suggested*Changes"]]
    narrow:
      "**.textStyle": [link, bold, italic, strikethrough, baselineOffset]
      "**.paragraphStyle": [namedStyleType, headingId]
      "**.tableCellStyle": [rowSpan, columnSpan]
      "**.tableRowStyle": tableHeader
      # A level with a `glyphType` is numbered, and one with a `glyphSymbol` has bullets.
      "**.nestingLevels": [glyphType, glyphSymbol]
