# Tavily's search for agents.
# https://docs.tavily.com/documentation/api-reference/endpoint/search
version: 1
name: tavily
hosts: [api.tavily.com]
credential: { env: TAVILY_API_KEY, header: Authorization, prefix: "Bearer " }

rules:
  # Tavily answers for models already. Favicons, images and raw content come only when the request asks for them.
  - id: noise

  - id: search
    level: lean
    match: { method: POST, path: /search, shape: { query: "*", response_time: "*", results.score: "*" } }
    expect: results.content
    drop: [response_time, request_id]
    dropEmpty: [answer, follow_up_questions, images, results.raw_content, results.favicon, results.images]
