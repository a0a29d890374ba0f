# OpenAlex's catalogue of scholarly works.
# https://docs.openalex.org/api-entities/entities-overview
version: 1
name: openalex
hosts: [api.openalex.org]

shapes:
  # The links are searches by the entity's own id.
  links: [ngrams_url, cited_by_api_url, works_api_url, image_thumbnail_url]
  named: [id, display_name]
  institution: [<named>, ror, country_code, type]
  # Where a work has no `source`, `raw_source_name` is all that says where it appeared.
  location: [is_oa, landing_page_url, pdf_url, license, version, raw_source_name,
    source: [<named>, type, issn_l, host_organization_name, is_oa]]
  # Each of these lists what is cut. The inverted index stays, as the only copy of the abstract.
  work: [<links>, concepts, indexed_in, "*_distinct_count", "corresponding_*_ids", "apc_*", cited_by_percentile_year,
    sustainable_development_goals, has_fulltext, fulltext_origin, has_content, locations_count,
    created_date, updated_date, open_access.any_repository_has_fulltext, ids: [openalex, doi]]
  listed-work: [<work>, topics, keywords, mesh, locations, counts_by_year, referenced_works, related_works, grants,
    funders, awards, fwci, citation_normalized_percentile, content_urls, institutions, ids.mag]
  unset: [doi, ids, biblio, biblio.*, best_oa_location, "*location*.*", open_access.oa_url, abstract_inverted_index,
    authorships.author.orcid, institution_assertions, datasets, versions]

rules:
  - id: noise
    drop: [<links>, results.<links>]

  - id: works
    level: lean
    match: { path: /works, shape: { meta.db_response_time_ms: "*", results.authorships: "*" } }
    expect: results.authorships
    drop: results.<listed-work>
    dropDefault: { results.is_paratext: false, results.is_xpac: false }
    dropEmpty: results.<unset>
    narrow:
      results.authorships: [author: [<named>, orcid], institutions.<named>]
      results.primary_location: [landing_page_url, pdf_url, raw_source_name, source.<named>]
      results.best_oa_location: pdf_url
      results.primary_topic: <named>

  - id: work
    level: lean
    match: { path: /works/**, shape: { id: "https://openalex.org/W*", authorships: "*" } }
    expect: authorships
    drop: <work>
    dropDefault: { is_paratext: false, is_xpac: false }
    dropEmpty: <unset>
    narrow:
      authorships: [author: [<named>, orcid], author_position, is_corresponding, raw_author_name,
        institutions.<institution>]
      "*_location": <location>
      locations: <location>
      primary_topic: <named>
      topics: [<named>, score]
      awards: [id, display_name, funder_award_id, funder_display_name]
      keywords: display_name
      mesh: descriptor_name

  - id: entities
    level: lean
    match: { path: [/authors/**, /institutions/**, /sources/**, /publishers/**, /funders/**, /concepts/**] }
    expect: [summary_stats, results.summary_stats]
    drop: [<links>, "**": [x_concepts, topic_share, international], "*.**.lineage", results: [<links>, counts_by_year]]
    narrow:
      "**.topics": [<named>, count]
      "**.related_concepts": <named>
      "**.affiliations.institution": <named>
