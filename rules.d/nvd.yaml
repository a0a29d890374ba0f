# The National Vulnerability Database.
# https://nvd.nist.gov/developers/vulnerabilities
version: 1
name: nvd
hosts: [services.nvd.nist.gov]
openTls: false
basePaths: [/rest/json]

shapes:
  flags: [acInsufInfo, "obtain*Privilege", userInteractionRequired]

rules:
  # Every field is the record's own.
  - id: noise

  - id: cves
    level: lean
    match: { path: /cves/2.0, shape: { format: NVD_CVE }, declared: true }
    expect: vulnerabilities.cve
    drop:
      - vulnerabilities.cve:
          - references.source
          - weaknesses: [source, description.lang]
          # The match API also takes the CVE's id.
          - configurations.nodes.cpeMatch.matchCriteriaId
          # The parts of the base score, which follow from the vector.
          - metrics.*: [exploitabilityScore, impactScore]
    dropDefault: { vulnerabilities.cve.metrics.cvssMetricV2.<flags>: false }
    dropEmpty: vulnerabilities.cve.cveTags
    # The rest of a score spells out its vector.
    narrow: { vulnerabilities.cve.metrics.*.cvssData: [version, vectorString, "*Score", "*Severity"] }

  - id: history
    level: lean
    match: { path: /cvehistory/2.0, shape: { format: NVD_CVEHistory }, declared: true }
    drop: cveChanges.change.cveChangeId

  # `cpeName` is what the other APIs take.
  - id: matches
    level: lean
    match: { path: /cpematch/2.0, shape: { format: NVD_CPEMatchString }, declared: true }
    drop: [matchStrings.matchString: [created, cpeLastModified, matches.cpeNameId]]

  - id: products
    level: lean
    match: { path: /cpes/2.0, shape: { format: NVD_CPE }, declared: true }
    expect: products.cpe
    drop: [products.cpe: [refs, created, titles.lang]]
