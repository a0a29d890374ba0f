# Other servers' MCP tools whose results are files, or may be. An agent edits a file by quoting it, so these arrive byte
# for byte unless they are over the budget. A name may have a server's name before it, as agents write one. A rule of
# yours on the same tool comes first.
version: 1
name: mcp-files
rules:
  - id: files
    raw: true
    match:
      tool: ["*read_file*", "*read_*_file*", "*read-file*", "*read-*-file*", "*readFile*", "*read*File", "*read*Files",
        "*ReadFile*", "*file_read*", "*file-read*", "*fs_read*", "*get_file", "*get-file", "*getFile", "*view_file*",
        "*view-file*", "*viewFile*", "*open_file*", "*openFile*", "*cat_file*", "*show_file*", "*load_file*",
        "*fetch_file*", "*download_file*", "*downloadFile*", "*file_content*", "*file-content*", "*FileContent*",
        "*file_text*", "*raw_file*", "*file_raw*", "*get_blob*", "*read_blob*", "*s3_get_object", "*read_notebook*",
        "*text_editor*", "*str_replace_editor*", read, Read, view, cat, "*_cat", "*repo_file", "*artifact_file",
        "*work_item_attachment", "*get_edge_function", "*READ_FILE*", "*FILE_CONTENT*", "*DOWNLOAD_FILE*", "*GET_RAW_*",
        "*GET_A_BLOB", "*REPOSITORY_CONTENT", "*get_*_file", "*download", "*get_object", "*GetObject", "*read_buffer",
        "*get_selection", "*clipboard*"]
  # What a command prints may be a file, or a part that has been picked out already.
  - id: shells
    raw: true
    match:
      tool: ["*run_command*", "*run-command*", "*runCommand*", "*exec*_command*", "*exec*-command*", "*executeCommand*",
        "*terminal_command*", "*run_shell*", "*shell_exec*", "*start_process", "*read_process_output", "*bash", Bash,
        "*shell", exec, "*_exec", "*EXEC_COMMAND", "*BASH_TOOL"]
