# The web API of Rust's package registry: https://doc.rust-lang.org/cargo/reference/registry-web-api.html
# No hosts: package managers cache what they read. Documents are known by fields that only this registry writes.
version: 1
name: crates

shapes:
  # Spelled out, since a crate may have a feature named `links`.
  version-noise: [links, readme_path, published_by.avatar, audit_actions.user.avatar]
  # `versions` here is only a list of row numbers.
  crate-noise: [links, badges, versions]
  version: [num, yanked, yank_message, license, rust_version, edition, crate_size, created_at, published_by.login]

rules:
  - id: noise
    match:
      shape:
        - &crate { crate.max_version: "*", crate.downloads: "*" }
        - &search { crates.max_version: "*", meta.total: "*" }
        - &versions { versions.num: "*", versions.dl_path: "*" }
        - &version { version.num: "*", version.dl_path: "*" }
      declared: true
    drop: [crate.links, crates.links, versions.<version-noise>, version.<version-noise>]

  # Each version's features and downloads are left to the rule for versions.
  - id: crate
    level: lean
    match: { shape: *crate, declared: true }
    expect: crate.max_version
    drop: crate.<crate-noise>
    dropNull: [versions: [yank_message, rust_version, edition]]
    narrow:
      versions: <version>
      keywords: keyword
      categories: [slug, category]

  - id: search
    level: lean
    match: { shape: *search, declared: true }
    expect: crates.max_version
    drop: crates.<crate-noise>
    dropNull: crates.*

  # Reverse dependencies come in this form too, and there `crate` names the dependent.
  - id: versions
    level: lean
    match: { shape: *versions, declared: true }
    expect: versions.num
    narrow: { versions: [<version>, id, crate, features, downloads, dl_path] }

  - id: version
    level: lean
    match: { shape: *version, declared: true }
    expect: version.num
    drop: [version: [<version-noise>, audit_actions, linecounts]]
    dropNull: version.*
