# Supabase's MCP server. https://github.com/supabase-community/supabase-mcp
# The rows of `execute_sql` were asked for, and its newer `list_tables` has nothing to spare.
version: 1
name: supabase

shapes:
  # Postgres's own numbers for them, and the names of the table that they stand in.
  place: [table_id, schema, table, table_name]

defaults:
  column: { is_identity: false, is_generated: false, is_updatable: true, is_unique: false }

rules:
  # Older releases list tables as postgres-meta describes them.
  - id: tables
    level: lean
    match:
      tool: "*list_tables"
      shape: { rls_enabled: "*", replica_identity: "*", columns.table_id: "*" }
    drop: [columns: [<place>, id], primary_keys.<place>, relationships.id]
    dropDefault: [columns.<column>, { replica_identity: DEFAULT }]
    dropEmpty: [comment, columns: [identity_generation, enums, check, comment]]

  - id: advisors
    level: lean
    match:
      tool: "*get_advisors"
      shape:
        - { lints.cache_key: "*", lints.remediation: "*" }
        - { result.lints.cache_key: "*", result.lints.remediation: "*" }
    drop: [lints.cache_key, result.lints.cache_key]
    dropDefault: { lints.facing: EXTERNAL, result.lints.facing: EXTERNAL }
