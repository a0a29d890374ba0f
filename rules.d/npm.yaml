# The documents of npm's registry.
# https://github.com/npm/registry/tree/main/docs
# No hosts: package managers cache what they read. Documents are known by fields that only this registry writes.
version: 1
name: npm

shapes:
  # The registry's own records of a publish.
  bookkeeping: [_npmOperationalInternal, _from, _shasum, _resolved, _defaultsLoaded, _engineSupported]
  # `npm-signature` is the retired PGP signature, and `_shasum` repeats `dist.shasum`.
  blobs: [_npmOperationalInternal.tmp, _shasum, dist.npm-signature]

rules:
  - id: noise
    match:
      shape:
        - &package { name: "*", dist-tags: "*", versions.*.dist.tarball: "*" }
        - &version { name: "*", version: "*", dist.tarball: "*", dist.shasum: "*" }
      declared: true
    drop: [<blobs>, versions.*: [<blobs>, dist.signatures.sig]]

  # A path cannot say "the latest version", so every version keeps what decides whether it can be installed.
  # The README goes, as it does in `npm view`. `_rev` stays, since a write to the package takes it.
  - id: package
    level: lean
    match: { shape: *package, declared: true }
    expect: dist-tags
    drop: [_id, _attachments, readme, readmeFilename, users, contributors]
    dropDefault: { versions.*._hasShrinkwrap: false }
    dropEmpty: [versions.*: [scripts, "*ependencies"]]
    narrow:
      versions.*: [version, deprecated, license, engines, os, cpu, libc, bin, dependencies, peerDependencies,
        peerDependenciesMeta, optionalDependencies, "bundle*Dependencies", hasInstallScript, dist.tarball,
        scripts: [preinstall, install, postinstall]]

  - id: version
    level: lean
    match: { shape: *version, declared: true }
    expect: dist.tarball
    drop: [users, <bookkeeping>, _npmVersion, _nodeVersion, dist: [npm-signature, signatures]]

  - id: search
    level: lean
    match:
      shape: { objects.package.version: "*", objects.searchScore: "*", total: "*" }
      declared: true
    expect: objects.package
    drop: [objects: [updated, searchScore, score.detail, package: [maintainers, sanitized_name, scope, links.bugs]]]
    narrow:
      objects.package.author: name
      objects.package.publisher: username
