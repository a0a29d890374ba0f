# MCP tools that pass a call on to another tool, whose name is among their arguments. The result is treated as that
# tool's: it gets that tool's rule, and is a file or a secret if that tool's would be.
version: 1
name: mcp-gateways
gateways:
  # https://github.com/Klavis-AI/klavis/tree/main/open-strata. Only the hosted service wraps the answer.
  - id: klavis
    tool: "*execute_action"
    name: action_name
    server: server_name
    arguments: [path_params, query_params, body_schema]
    answer: [execution_result.data, .]

  # https://docs.composio.dev/reference/meta-tools
  - id: composio
    tool: ["*COMPOSIO_MULTI_EXECUTE_TOOL", "*RUBE_MULTI_EXECUTE_TOOL"]
    calls: tools
    name: tool_slug
    arguments: arguments
    answer: [data.results.response.data, data.data.results.response.data]

  # Docker's gateway, Sentry's catalogue, and the many that repeat the protocol's own `tools/call`. They return the
  # answer as it came.
  - id: plain
    tool: ["*mcp-exec", "*execute_sentry_tool", "*call_tool", "*call-tool", "*callTool", "*execute_tool",
      "*execute-tool", "*executeTool", "*invoke_tool", "*invoke-tool", "*use_tool", "*use_mcp_tool", "*call_mcp_tool",
      "*run_tool"]
    name: [tool_name, toolName, tool, name]
    server: [server_name, serverName, server]
    arguments: [arguments, args, params, parameters, input, tool_input, tool_args]
