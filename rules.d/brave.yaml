# Brave's Search API.
# https://api-dashboard.search.brave.com/app/documentation/web-search/responses
version: 1
name: brave
hosts: [api.search.brave.com]
basePaths: [/res/v1]
credential: { env: BRAVE_SEARCH_API_KEY, header: X-Subscription-Token }

shapes:
  # `meta_url` is the result's URL taken apart for display.
  display: ["**": [favicon, profile.img, profiles.img, providers.img, meta_url.path]]
  # What Brave made of the query and of where it came from.
  query: [is_navigational, spellcheck_off, should_fallback, "*country", postal_code, city, state]

defaults:
  flags: { query.show_strict_warning: false, query.is_*: false, "**.family_friendly": true,
    "**.mutated_by_goggles": false, "**.is_source_local": false, "**.is_source_both": false,
    web.results.is_live: false, "*.results.subtype": generic }

rules:
  - id: noise
    drop: [<display>, "**.thumbnail"]

  # Here the thumbnails are the results.
  - id: image-noise
    match: { path: /images/search }
    drop: <display>

  # `placeholder` is a blurred copy of the picture.
  - id: images
    level: lean
    match: { path: /images/search }
    expect: results.properties
    drop: [<display>, query.<query>, results: [type, meta_url, page_fetched, properties.placeholder]]
    dropDefault: [<flags>]

  # A drop list, because results carry rich data of many kinds: products, recipes, places, answers, ratings.
  - id: search
    level: lean
    match:
      path: [/web/search, /news/search, /videos/search]
      shape:
        - { type: search, web.results.type: search_result }
        - { type: news, results.type: news_result }
        - { type: videos, results.type: video_result }
      declared: true
    expect: query.original
    drop:
      - <display>
      - mixed # The layout of the results page.
      - "**.thumbnail"
      - "*.results": [type, meta_url, profile.url, profile.long_name, deep_results.buttons]
      - results: [type, meta_url.scheme, meta_url.netloc]
      - query.<query>
    dropDefault: [<flags>]
