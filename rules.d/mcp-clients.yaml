# What each MCP client does with a tool's result, by the name that it gives in `clientInfo`. Past its cap, a client
# shows its model only a preview or a part. Each `maxResult` is a little under the cap, which leaves room for what the
# client adds. The first entry that matches wins, and a later layer's come first.
version: 1
name: mcp-clients
mcpClients:
  # Claude Code 2.1: 50,000 characters, and 25,000 tokens unless the variable says otherwise.
  - { id: claude-code, name: claude-code, maxResult: { bytes: 49000 }, setBy: { tokens: $MAX_MCP_OUTPUT_TOKENS } }
  # opencode 1.19: 51,200 bytes or 2,000 lines. A relative path is looked for in the working folder and above it.
  - id: opencode
    name: opencode
    maxResult: { bytes: 50000, lines: 1900 }
    setBy: { bytes: tool_output.max_bytes, lines: tool_output.max_lines }
    settings:
      - ~/.config/opencode/opencode.json
      - ~/.config/opencode/opencode.jsonc
      - $XDG_CONFIG_HOME/opencode/opencode.json
      - $XDG_CONFIG_HOME/opencode/opencode.jsonc
      - $OPENCODE_CONFIG
      - opencode.json
      - opencode.jsonc
      - .opencode/opencode.json
      - .opencode/opencode.jsonc
      - $OPENCODE_CONFIG_DIR/opencode.json
      - $OPENCODE_CONFIG_DIR/opencode.jsonc
      - $OPENCODE_CONFIG_CONTENT
  # Codex 0.177: 48,000 bytes. More room is left here, since it may write the blocks as JSON, with every quote escaped.
  # Most of its models call tools from a script, which gets the whole result, and has the output schema as its type.
  # Codex does not check a result against that schema.
  - { id: codex, name: codex-mcp-client, maxResult: { bytes: 40000 }, scriptMeta: { callId: "exec-*" } }
  # Gemini CLI 0.72: 40,000 characters. It copies a first block that is JSON into `structuredContent`, and then rejects
  # the result unless that is an object.
  - { id: gemini-cli, name: gemini-cli-mcp-client, maxResult: { bytes: 39000 }, onlyJsonObjects: true }
  # VS Code signs in to GitHub's server with the editor's account. That server lets no other client register.
  - { id: vscode, name: "Visual Studio Code*", ownSignIn: api.githubcopilot.com }
  # Copilot CLI 1.0 and pi 1.11: 20 KB.
  - { id: copilot-cli, name: copilot-cli, maxResult: { bytes: 20000 } }
  - { id: pi, name: pi, maxResult: { bytes: 20000 } }
