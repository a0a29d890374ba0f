# OSV, the database of vulnerabilities in open-source packages.
# https://google.github.io/osv.dev/api/ and https://ossf.github.io/osv-schema/
version: 1
name: osv
hosts: [api.osv.dev]
openTls: false

shapes:
  # Hashes of the lines and functions that a fix changed, for a scanner of source code.
  signatures: [affected.database_specific.vanir_signatures]
  # Where the record came from. A `purl` spells the ecosystem and the name another way.
  provenance: [schema_version, affected: [package.purl, database_specific.source],
    database_specific: [github_reviewed_at, nvd_published_at, malicious-packages-origins.sha256], credits]

rules:
  - id: noise
    drop: [<signatures>, vulns.<signatures>]

  # `versions` stays: where a range is of commits, or there is none, nothing else names the affected releases.
  - id: vulnerability
    level: lean
    match:
      path: /v1/vulns/:id
      shape: { id: "*", modified: "*", affected.package.ecosystem: "*" }
    expect: modified
    drop: [<signatures>, <provenance>]
    dropEmpty: affected.database_specific

  # These databases give each package a range of versions, and OSV spells out every release in it.
  - id: ranged
    level: lean
    match: { path: [/v1/vulns/DSA-*, /v1/vulns/DLA-*, /v1/vulns/DEBIAN-*, /v1/vulns/USN-*, /v1/vulns/UBUNTU-*,
      /v1/vulns/ALPINE-*] }
    expect: affected.ranges
    drop: [<provenance>, affected.versions]
    dropEmpty: affected.database_specific

  # Here too `versions` stays, since an answer mixes records that have ranges with records that have none.
  - id: query
    level: lean
    match: { method: POST, path: /v1/query, shape: { vulns.modified: "*", vulns.affected.package.ecosystem: "*" } }
    expect: vulns.affected
    drop: [vulns: [<signatures>, <provenance>, affected.ecosystem_specific.binaries]]
    dropEmpty: [vulns.affected: [database_specific, ecosystem_specific]]
