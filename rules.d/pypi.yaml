# The JSON API of the Python Package Index: https://github.com/pypi/warehouse/blob/main/docs/user/api/json.md
# No hosts: package managers cache what they read. Documents are known by fields that only this registry writes.
version: 1
name: pypi

shapes:
  # Retired: always -1 and false.
  constant: [downloads, has_sig]
  # A file is identified by its SHA-256.
  other-digests: [md5_digest, digests: [md5, blake2b_256]]

rules:
  # `urls` holds the files of the version that was asked for, and `releases` those of every version.
  - id: noise
    match:
      shape: &project { info.name: "*", info.package_url: "*", info.release_url: "*", urls: "*" }
      declared: true
    drop: releases.*.<other-digests>

  - id: project
    level: lean
    match: { shape: *project, declared: true }
    expect: info.package_url
    # `description` is the whole README, often most of the document. `summary` stays.
    drop: [info: [downloads, description, description_content_type], urls: [<constant>, <other-digests>, path]]
    dropNull: info.*
    dropEmpty: [urls: [comment_text, yanked_reason], releases.*: [yanked_reason, requires_python]]
    narrow:
      releases.*: [upload_time, requires_python, yanked, yanked_reason]

  # The Simple API's list of files. The two digests are those of each file's metadata.
  - id: files
    level: lean
    match: { shape: { meta.api-version: "*", files.filename: "*", files.hashes: "*" }, declared: true }
    drop: [files: [core-metadata, data-dist-info-metadata]]
    dropNull: files.*
