# The Google Sheets API, whose answers its MCP servers pass on. Values were asked for by their range, and are never cut.
# https://developers.google.com/workspace/sheets/api/reference/rest/v4/spreadsheets
version: 1
name: google-sheets
hosts: sheets.googleapis.com
openTls: false
namedBy: { words: [sheet, sheets, gsheets, googlesheets, spreadsheet] }

# A colour or a bold cell often carries meaning, so only the look of an untouched cell goes.
defaults:
  plain:
    backgroundColor: { red: 1, green: 1, blue: 1 }
    backgroundColorStyle: { rgbColor: { red: 1, green: 1, blue: 1 } }
    padding: { top: 2, right: 3, bottom: 2, left: 3 }
    verticalAlignment: BOTTOM
    wrapStrategy: OVERFLOW_CELL
    hyperlinkDisplayType: PLAIN_TEXT
    textFormat.foregroundColor: {}
    textFormat.foregroundColorStyle: { rgbColor: {} }
    textFormat.bold: false
    textFormat.italic: false
    textFormat.strikethrough: false
    textFormat.underline: false

rules:
  # Both formats are read-only. A write takes `userEnteredFormat`, which stays whole.
  - id: spreadsheet
    level: lean
    match:
      path: /v4/spreadsheets/:id
      shape: { spreadsheetId: "*", spreadsheetUrl: "https://docs.google.com/*", sheets.properties.sheetId: "*" }
    expect: sheets.properties
    dropDefault: [properties.defaultFormat.<plain>, sheets.data.rowData.values.effectiveFormat.<plain>]
