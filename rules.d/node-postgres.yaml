# The result object of node-postgres, which many servers for SQL return as it is. https://node-postgres.com/apis/result
# The rows were asked for, and are never cut.
version: 1
name: node-postgres
namedBy: { words: [sql, postgres, postgresql, pg] }

rules:
  # The driver's own state, and the protocol's numbers for each column. Its name and type stay.
  - id: result
    level: lean
    match: { shape: { rows: "*", rowCount: "*", fields.dataTypeID: "*", fields.tableID: "*" } }
    drop: [_parsers, _types, _prebuiltEmptyResultObject, RowCtor, fields: [tableID, columnID, dataTypeSize]]
    dropDefault: { oid: null, rowAsArray: false, fields.format: text, fields.dataTypeModifier: -1 }
