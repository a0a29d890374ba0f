# Crossref's REST API.
# https://api.crossref.org/swagger-ui/index.html
version: 1
name: crossref
hosts: [api.crossref.org]
basePaths: [/v1]
sortFields: { updated: deposited }

shapes:
  # Many references have no DOI, and are known only by their text or by where they appeared.
  reference: [DOI, unstructured, author, year, "*-title", volume, first-page]
  person: [given, family, name, suffix, ORCID]
  # Each of these lists what is cut: Crossref's own records of a deposit, and other forms of what stands beside them.
  work: [indexed, deposited, source, prefix, member, content-domain, update-policy, assertion, archive, alternative-id,
    issn-type, isbn-type, journal-issue, "*.timestamp", license: [start, delay-in-days], link: [content-version,
    intended-application], funder: [doi-asserted-by, id], "*.authenticated-orcid", "*.role.vocabulary"]
  # `URL` is the DOI behind doi.org, and `published` repeats `issued`.
  listed-work: [<work>, URL, published, reference, reference-count, funder, license, link, resource, relation, language,
    created, short-container-title, "published-*", "content-*", accepted, approved, posted, group-title,
    publisher-location, special_numbering]
  # The share of a member's deposits that has each kind of metadata.
  coverage: ["coverage*", flags, counts-type, tokens, last-status-check-time]

rules:
  # Every field is the work's own, and scripts sort by the timestamps.
  - id: noise

  # Members, journals and funders.
  - id: registrants
    level: lean
    drop: [message.<coverage>, message.items: [<coverage>, breakdowns]]

  # A search finds works. Their references, funders and licences are in the single work.
  - id: works
    level: lean
    match: { path: [/works, /*/:id/works, /funders/*/*/works], shape: { message-type: work-list }, declared: true }
    expect: message.items.DOI
    drop: message.items.<listed-work>
    dropEmpty: [message.facets, message.items: [subtitle, short-title, original-title]]
    narrow:
      message.items.author: <person>
      message.items.editor: <person>
      message.items.institution: name
      message.items.event: name

  - id: work
    level: lean
    match: { path: /works/**, shape: { message-type: work }, declared: true }
    expect: message.is-referenced-by-count
    drop: message.<work>
    dropEmpty: [message: [subtitle, short-title, original-title, relation, "*.affiliation"]]
    narrow: { message.reference: <reference> }
