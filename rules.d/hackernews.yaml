# Hacker News: the official API, and the search by Algolia.
# https://github.com/HackerNews/API and https://hn.algolia.com/api
version: 1
name: hackernews
hosts: [hacker-news.firebaseio.com, hn.algolia.com]
basePaths: [/api/v1]
namedBy: { words: [hn, hacker_news] }
fieldParams: [attributesToRetrieve]

rules:
  # The Firebase API has nothing to cut. Algolia repeats every matched field, with highlighting.
  - id: noise
    drop: hits._highlightResult

  # `created_at_i` stays: it is how to page past the first thousand hits.
  - id: search
    level: lean
    match: { path: [/search, /search_by_date], shape: { hits.created_at_i: "*", hits._tags: "*", hits.author: "*" } }
    expect: hits.objectID
    drop: [processingTimingsMS, params, "*TimeMS", exhaustive, exhaustiveTypo,
      hits: [_highlightResult, children, updated_at]]
    dropEmpty: hits.*

  - id: thread
    level: lean
    match: { path: /items/:id }
    expect: children
    drop: ["**.children": [created_at_i, story_id]]
    dropEmpty: ["**": [title, url, text, points, options]]
